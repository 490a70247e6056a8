#pragma once

#include "programs/jit_job.hpp"
#include "tuning/policy.hpp"

#include <pi/pi.h>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_shape.hpp>

#include <cstddef>
#include <memory>
#include <string>

namespace sycl::detail {

class plugin;
class kernel_tuner;

/// A kernel that is ready to launch, with its answers to piKernelGetGroupInfo.
struct compiled_kernel {
  pi_kernel handle = nullptr;
  std::size_t max_work_group_size = 0;
  std::size_t local_memory_size = 0;
  /// Null if its launches are left as they are.
  kernel_tuner* tuner = nullptr;
};

/// The kernels of one device in one context. Callable from any thread.
class kernel_cache {
public:
  /// Costs no plugin call. The plugin and its objects outlive the cache.
  kernel_cache(const plugin& plugin, pi_context context, pi_device device,
               const tuning_policy& policy = {});
  ~kernel_cache();

  const tuning_policy& policy() const;

  /// The kernel to launch with `shape`, of which the local size and the rough extent count. The
  /// caller has checked the local size against the device's limits. A hit takes no lock and
  /// allocates nothing. A miss reads the disk cache or runs the JIT, and delays only the callers
  /// that want the same kernel.
  ///
  /// The result lives as long as the cache. Call this during the submission: `record` is gone once
  /// its library is closed. Throws sycl::exception if the kernel cannot be built, or if `shape`
  /// breaks one of its attributes.
  const compiled_kernel& get(kernel_record& record, const launch_shape& shape);

  /// The same, with `constants` compiled in. Those that the kernel does not read count for nothing.
  /// If it reads one, even a hit takes a short lock.
  const compiled_kernel& get(const kernel_code& code, const launch_shape& shape,
                             const constant_values* constants = nullptr);

private:
  class state;
  std::unique_ptr<state> state_;
};

/// For messages: "kernel 'blur' (blur.cpp:41)", or "kernel (blur.cpp:41)" if it has no name.
std::string describe(kernel_record& record);

} // namespace sycl::detail
