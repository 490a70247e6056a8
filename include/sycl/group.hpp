#pragma once

#include <sycl/detail/group_copy.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

/// A work-group, as one of its work-items sees it.
template <int Dimensions = 1>
class group : public detail::group_copy {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id_type get_group_id() const noexcept { return group_id_; }
  id_type get_local_id() const noexcept { return local_id_; }
  range_type get_group_range() const noexcept { return group_range_; }
  range_type get_local_range() const noexcept { return local_range_; }
  range_type get_max_local_range() const noexcept { return local_range_; }

  std::size_t get_group_id(int dimension) const noexcept { return group_id_[dimension]; }
  std::size_t get_local_id(int dimension) const noexcept { return local_id_[dimension]; }
  std::size_t get_group_range(int dimension) const noexcept { return group_range_[dimension]; }
  std::size_t get_local_range(int dimension) const noexcept { return local_range_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return group_id_[dimension]; }

  std::size_t get_group_linear_id() const noexcept {
    return detail::linearize(group_id_, group_range_);
  }
  std::size_t get_local_linear_id() const noexcept {
    return detail::linearize(local_id_, local_range_);
  }
  std::size_t get_group_linear_range() const noexcept { return group_range_.size(); }
  std::size_t get_local_linear_range() const noexcept { return local_range_.size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // From SYCL 1.2.1.
  id_type get_id() const noexcept { return group_id_; }
  std::size_t get_id(int dimension) const noexcept { return group_id_[dimension]; }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return group_range_ * local_range_; }
  std::size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }

  // For hierarchical kernels only, and defined in h_item.hpp.
  template <class Function>
  void parallel_for_work_item(const Function& function) const noexcept;
  template <class Function>
  void parallel_for_work_item(range_type logical_range, const Function& function) const noexcept;

  friend bool operator==(const group& lhs, const group& rhs) noexcept {
    return lhs.group_id_ == rhs.group_id_ && lhs.group_range_ == rhs.group_range_ &&
           lhs.local_range_ == rhs.local_range_;
  }
  friend bool operator!=(const group& lhs, const group& rhs) noexcept { return !(lhs == rhs); }

private:
  friend struct detail::builder;

  group(const id_type& group_id, const range_type& group_range, const id_type& local_id,
        const range_type& local_range) noexcept
      : group_id_(group_id), group_range_(group_range), local_id_(local_id),
        local_range_(local_range) {}

  id_type group_id_;
  range_type group_range_;
  id_type local_id_;
  range_type local_range_;
};

template <class T>
struct is_group : std::false_type {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <>
struct is_group<sub_group> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

template <class Group, std::enable_if_t<is_group_v<Group>, int> = 0>
void group_barrier(Group /*g*/, memory_scope scope = Group::fence_scope) noexcept {
  const bool is_wider = scope > Group::fence_scope;
  if (is_wider) atomic_fence(memory_order::release, scope);
  if constexpr (std::is_same_v<Group, sub_group>) {
    __pisycl_sub_group_barrier();
  } else {
    __pisycl_work_group_barrier();
  }
  if (is_wider) atomic_fence(memory_order::acquire, scope);
}

} // namespace sycl
