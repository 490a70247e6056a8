// The seam between the forms of kernel (detail/invoke.hpp) and whatever submits them.
//
// A form wraps the user's function in a body that takes no argument and finds its ids through the
// primitives. It hands that to a launcher, which is any object with these members:
//
//   template <class Name, class Body> void launch(const launch_shape&, const Body&);
//   const launch_limits& limits();
//   std::size_t reserve_local_memory(std::size_t size, std::size_t alignment); // gives the offset
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

/// Sizes go by axis: axis 0 varies fastest, so it is SYCL's last dimension. The runtime checks
/// them, and runs nothing if a global size is 0.
struct launch_shape {
  enum class unit : std::uint8_t { work_items, groups, groups_of_any_size };

  std::size_t global_size[3] = {1, 1, 1};
  std::size_t local_size[3] = {1, 1, 1};
  int dimensions = 1;
  bool has_groups = false;
  /// What `global_size` counts.
  unit counts = unit::work_items;
  /// If not 0, the body starts with a `void*` that the runtime points at this much device memory,
  /// aligned to 128 bytes, which no concurrent kernel uses. Its first `zeroed_scratch_size` bytes
  /// are zero, and the kernel leaves them so.
  std::size_t scratch_size = 0;
};

inline constexpr std::size_t zeroed_scratch_size = 128;

/// What a form needs to know of the device to choose a shape of its own.
struct launch_limits {
  std::size_t compute_units;
  std::size_t max_work_group_size;
  std::size_t sub_group_size;
  std::size_t local_memory_size;
  bool is_cpu;
};

} // namespace sycl::detail
