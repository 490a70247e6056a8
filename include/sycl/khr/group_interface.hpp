#pragma once

#include <sycl/group.hpp>
#include <sycl/khr/split_headers/version.hpp>

#if __cplusplus > 202002L && __has_include(<mdspan>)
#include <mdspan>
#endif

namespace sycl {
namespace detail {

/// What the three kinds of group share. `Group` is SYCL 2020's class for the work-items around.
template <class Group>
class khr_group {
public:
  using id_type = typename Group::id_type;
  using linear_id_type = typename Group::linear_id_type;
  using range_type = typename Group::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Group::dimensions;

protected:
  explicit khr_group(const Group& g) noexcept : group_(g) {}

  Group group_;
};

#ifdef __cpp_lib_mdspan
/// The members that follow from `extents_type` and `extents()`.
#define PISYCL_EXTENTS_INTERFACE                                                                   \
  constexpr auto extent(std::size_t r) const noexcept { return extents().extent(r); }              \
  static constexpr auto rank() noexcept { return extents_type::rank(); }                           \
  static constexpr auto rank_dynamic() noexcept { return extents_type::rank_dynamic(); }           \
  static constexpr std::size_t static_extent(std::size_t r) noexcept {                             \
    return extents_type::static_extent(r);                                                         \
  }

template <class Index, std::size_t... Dimension>
std::extents<Index, (Dimension * 0 + 1)...> unit_extents(std::index_sequence<Dimension...>);
#endif

template <class Group>
class khr_whole_group : public khr_group<Group> {
  using base = khr_group<Group>;

public:
  static constexpr memory_scope fence_scope = Group::fence_scope;

  khr_whole_group(const Group& g) noexcept : base(g) {}
  operator Group() const noexcept { return this->group_; }

  auto id() const noexcept { return this->group_.get_group_id(); }
  auto linear_id() const noexcept { return this->group_.get_group_linear_id(); }
  auto range() const noexcept { return this->group_.get_group_range(); }
  auto size() const noexcept { return this->group_.get_local_linear_range(); }

#ifdef __cpp_lib_mdspan
  using extents_type = std::dextents<typename base::size_type, Group::dimensions>;
  extents_type extents() const noexcept {
    std::array<typename base::size_type, Group::dimensions> sizes;
    for (int d = 0; d < Group::dimensions; ++d) sizes[d] = this->group_.get_local_range()[d];
    return extents_type(sizes);
  }
  PISYCL_EXTENTS_INTERFACE
#endif

  friend bool operator==(const khr_whole_group& a, const khr_whole_group& b) noexcept {
    return a.group_ == b.group_;
  }
  friend bool operator!=(const khr_whole_group& a, const khr_whole_group& b) noexcept {
    return !(a == b);
  }
};

template <class Group>
Group plain_group(const khr_whole_group<Group>& g) noexcept {
  return g;
}
template <class KhrGroup>
using plain_group_t = decltype(detail::plain_group(std::declval<KhrGroup>()));

} // namespace detail

namespace khr {

template <int Dimensions = 1>
class work_group : public detail::khr_whole_group<group<Dimensions>> {
public:
  work_group(const group<Dimensions>& g) noexcept : work_group::khr_whole_group(g) {}
};

class sub_group : public detail::khr_whole_group<sycl::sub_group> {
public:
  using khr_whole_group::khr_whole_group;

  size_type max_size() const noexcept { return group_.get_max_local_range()[0]; }
};

template <class ParentGroup>
class member_item : public detail::khr_group<detail::plain_group_t<ParentGroup>> {
public:
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  auto id() const noexcept { return this->group_.get_local_id(); }
  auto linear_id() const noexcept { return this->group_.get_local_linear_id(); }
  auto range() const noexcept { return this->group_.get_local_range(); }
  constexpr typename ParentGroup::size_type size() const noexcept { return 1; }

#ifdef __cpp_lib_mdspan
  using extents_type = decltype(detail::unit_extents<typename ParentGroup::size_type>(
      std::make_index_sequence<ParentGroup::dimensions>()));
  constexpr extents_type extents() const noexcept { return {}; }
  PISYCL_EXTENTS_INTERFACE
#endif

  friend bool operator==(const member_item& a, const member_item& b) noexcept {
    return a.group_ == b.group_ && a.linear_id() == b.linear_id();
  }
  friend bool operator!=(const member_item& a, const member_item& b) noexcept { return !(a == b); }

private:
  friend struct detail::builder;
  explicit member_item(const ParentGroup& g) noexcept
      : member_item::khr_group(detail::plain_group(g)) {}
};

#undef PISYCL_EXTENTS_INTERFACE

template <class Group, class = detail::plain_group_t<Group>>
member_item<Group> get_member_item(const Group& g) noexcept {
  return detail::builder::make<member_item<Group>>(g);
}

template <class Group, class = detail::plain_group_t<Group>>
bool leader_of(const Group& g) noexcept {
  return detail::plain_group(g).leader();
}
template <class Group>
bool leader_of(const member_item<Group>& /*g*/) noexcept {
  return true;
}

} // namespace khr
} // namespace sycl
