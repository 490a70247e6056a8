// One call of the JIT, whose answer the disk cache may have.
#pragma once

#include "programs/disk_cache.hpp"
#include "programs/kernel_code.hpp"
#include "support/settings.hpp"

#include <pi/jit.h>

#include <functional>
#include <map>

namespace sycl::detail {

/// The bytes of the specialization constants that have been set, by name.
using constant_values = std::map<std::string, std::string, std::less<>>;

/// What a binary of a kernel may assume of its launches, as in pi_jit_request.
struct specialization {
  pi_bool has_groups = 0;
  std::array<std::uint32_t, 3> local_size{};
  pi_bool is_small = 1;

  bool operator==(const specialization&) const = default;
};

struct kernel_source {
  const kernel_code* code;
  specialization shape;
  constant_values constants;
  // Read on the program's thread, which may be changing its environment while another compiles.
  std::string options = settings::compile_options();
  disk_cache cache{settings::cache_directory(), settings::cache_max_size(),
                   settings::cache_trace()};
};

class jit_job {
public:
  /// `source` outlives the job.
  explicit jit_job(const kernel_source& source);
  jit_job(const jit_job&) = delete;
  jit_job& operator=(const jit_job&) = delete;

  /// Gives the answer to `use`, which returns what the cache should keep of it. Gives false if the
  /// cache has none and `may_compile` is false. Throws errc::build, naming `backend`, if the JIT
  /// fails.
  bool run(const char* function, bool may_compile, std::string_view backend,
           const std::function<std::string(std::string_view answer, bool is_kept)>& use);

  pi_jit_request request{};
  /// Of the source. Whoever sets `request.tuning` adds that.
  std::array<std::uint64_t, 2> key{};

private:
  const kernel_source& source_;
  std::vector<pi_bytes> modules_;
  std::vector<pi_jit_constant> constants_;
};

} // namespace sycl::detail
