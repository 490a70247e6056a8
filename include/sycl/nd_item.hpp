#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>

namespace sycl {

/// A work-item of a kernel over an nd_range. The JIT drops the members that a kernel never reads.
template <int Dimensions = 1>
class nd_item : public detail::group_copy {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const noexcept { return position_ + offset_; }
  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  /// Counts from the offset.
  std::size_t get_global_linear_id() const noexcept {
    return detail::linearize(position_, global_range_);
  }
  range<Dimensions> get_global_range() const noexcept { return global_range_; }
  std::size_t get_global_range(int dimension) const noexcept { return global_range_[dimension]; }

  id<Dimensions> get_local_id() const noexcept { return group_.get_local_id(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const noexcept { return group_.get_local_linear_id(); }
  range<Dimensions> get_local_range() const noexcept { return group_.get_local_range(); }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }

  group<Dimensions> get_group() const noexcept { return group_; }
  std::size_t get_group(int dimension) const noexcept { return group_[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return group_.get_group_linear_id(); }
  range<Dimensions> get_group_range() const noexcept { return group_.get_group_range(); }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }

  sub_group get_sub_group() const noexcept {
    return detail::builder::make<sub_group>(__pisycl_sub_group_id());
  }
  id<Dimensions> get_offset() const noexcept { return offset_; }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return {global_range_, get_local_range(), offset_};
  }

  // From SYCL 1.2.1.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __pisycl_work_group_barrier();
  }
  template <access_mode Mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

  friend bool operator==(const nd_item& lhs, const nd_item& rhs) noexcept {
    return lhs.group_ == rhs.group_ && lhs.position_ == rhs.position_ && lhs.offset_ == rhs.offset_;
  }
  friend bool operator!=(const nd_item& lhs, const nd_item& rhs) noexcept { return !(lhs == rhs); }

private:
  friend struct detail::builder;

  nd_item(const group<Dimensions>& work_group, const id<Dimensions>& position,
          const range<Dimensions>& global_range, const id<Dimensions>& offset) noexcept
      : group_(work_group), position_(position), global_range_(global_range), offset_(offset) {}

  group<Dimensions> group_;
  id<Dimensions> position_; ///< The global id less the offset.
  range<Dimensions> global_range_;
  id<Dimensions> offset_;
};

} // namespace sycl
