// What is known of some launches of a kernel.
#pragma once

#include "programs/jit_job.hpp"

#include <pi/tuning.h>

#include <memory>
#include <optional>
#include <span>

namespace sycl::detail {

using closure_bytes = std::span<const std::byte>;

/// The value of an integer or a pointer member, which lies within the closure.
std::uint64_t member_of(closure_bytes closure, std::uint32_t offset, std::uint32_t size = 8);

inline std::uint64_t items_of(const pi_launch& launch) {
  return launch.global_size[0] * launch.global_size[1] * launch.global_size[2];
}

/// The sizes and members that the launches agree on.
struct known_values {
  std::vector<pi_jit_integer> integers;
  std::array<std::uint64_t, 3> global_size{}; ///< 0 for any.

  bool match(const pi_launch& launch, closure_bytes closure) const;
  /// It borrows from this and from `job`. Adds all that it says to `key`.
  pi_jit_part as_part(const jit_job& job, std::uint32_t offset,
                      std::array<std::uint64_t, 2>& key) const;
};

struct kernel_profile : std::enable_shared_from_this<kernel_profile> {
  kernel_profile(kernel_source source, known_values known)
      : source(std::move(source)), known(std::move(known)) {}

  kernel_source source;
  known_values known;
  // What the JIT has found, given `known`.
  pi_jit_survey facts{};
  std::vector<pi_jit_integer> useful_integers;
  std::vector<pi_jit_access> accesses;

  /// Whether it can be a part of a fused or a packed kernel. Its work-items are then short, too.
  bool is_element_wise() const { return facts.is_plain && !facts.has_loops; }
};

/// Gives nothing if that needs the JIT, and `may_compile` is false. Throws if the JIT fails.
std::optional<kernel_profile> make_profile(const kernel_source& source, known_values known,
                                           bool may_compile);

} // namespace sycl::detail
