#pragma once

#include <sycl/detail/work_group.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

/// The calling work-item's run of consecutive work-items in its work-group. The last run may be
/// shorter than the others.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __pisycl_sub_group_max_size(); }
  std::uint32_t get_group_linear_id() const noexcept { return id_; }
  std::uint32_t get_local_linear_id() const noexcept { return __pisycl_sub_group_lane(); }
  std::uint32_t get_group_linear_range() const noexcept { return detail::sub_group_count(); }
  std::uint32_t get_local_linear_range() const noexcept { return detail::sub_group_size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  friend bool operator==(sub_group lhs, sub_group rhs) noexcept { return lhs.id_ == rhs.id_; }
  friend bool operator!=(sub_group lhs, sub_group rhs) noexcept { return lhs.id_ != rhs.id_; }

private:
  friend struct detail::builder;
  explicit sub_group(std::uint32_t index) noexcept : id_(index) {}

  std::uint32_t id_;
};

} // namespace sycl
