// One call of the JIT, whose answer the disk cache may have.
#pragma once

#include "programs/kernel_code.hpp"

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
  const kernel_code& code_;
  std::vector<pi_bytes> modules_;
  std::vector<pi_jit_constant> constants_;
};

} // namespace sycl::detail
