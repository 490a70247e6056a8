#pragma once

#include "plugin/plugin.hpp"
#include "programs/jit_job.hpp"

#include <optional>

namespace sycl::detail {

struct build_target {
  const plugin& api;
  pi_context context;
  pi_device device;
};

/// Makes a kernel from the first of these that the device takes: the image's own binary, the disk
/// cache's, the JIT's. Throws errc::build if none can be had.
kernel_handle build_kernel(const build_target& target, const kernel_source& source);

/// Makes the kernel that `job` asks for, which is null if the JIT declines. Gives nothing if that
/// needs the JIT, and `may_compile` is false.
std::optional<kernel_handle> build_kernel(const build_target& target, jit_job& job,
                                          bool may_compile);

} // namespace sycl::detail
