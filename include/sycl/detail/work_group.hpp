// The shape of the launch's real work-group, whatever the user's group objects say.
#pragma once

#include <sycl/detail/target.hpp>

namespace sycl::detail {

inline std::uint32_t work_group_size() noexcept {
  return static_cast<std::uint32_t>(__pisycl_local_size(0) * __pisycl_local_size(1) *
                                    __pisycl_local_size(2));
}
inline std::uint32_t sub_group_count() noexcept {
  return (work_group_size() + __pisycl_sub_group_max_size() - 1) / __pisycl_sub_group_max_size();
}
/// A constant wherever the JIT knows the local size.
inline bool sub_groups_are_full() noexcept {
  return work_group_size() % __pisycl_sub_group_max_size() == 0;
}
inline std::uint32_t sub_group_size() noexcept {
  const std::uint32_t full = __pisycl_sub_group_max_size();
  const std::uint32_t left = work_group_size() - __pisycl_sub_group_id() * full;
  return sub_groups_are_full() || left > full ? full : left;
}

/// The calling work-item's linear id in its work-group.
inline std::size_t local_position() noexcept {
  return (__pisycl_local_id(2) * __pisycl_local_size(1) + __pisycl_local_id(1)) *
             __pisycl_local_size(0) +
         __pisycl_local_id(0);
}

/// Shares the positions below `count` among the work-group.
template <class Visitor>
void share_positions(std::size_t count, const Visitor& visit) {
  for (std::size_t base = 0; base < count; base += work_group_size()) {
    const std::size_t position = base + local_position();
    if (position < count) visit(position);
  }
}

} // namespace sycl::detail
