// The algorithms over values that the work-items of a group hold.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/group.hpp>

namespace sycl {

namespace detail {

template <class Group, class Result>
using if_group = std::enable_if_t<is_group_v<Group>, Result>;

template <class Group>
inline constexpr collective_scope scope_of_v =
    std::is_same_v<Group, sub_group> ? collective_scope::sub_group : collective_scope::work_group;

} // namespace detail

template <class Group, class T>
detail::if_group<Group, T> group_broadcast(Group g, T x,
                                           typename Group::linear_id_type local_linear_id = 0) {
  if constexpr (std::is_same_v<Group, sub_group>) {
    return detail::collective::shuffle(x, local_linear_id);
  } else {
    return detail::collective::broadcast(x, g.get_local_linear_id() == local_linear_id);
  }
}
template <class Group, class T>
detail::if_group<Group, T> group_broadcast(Group g, T x, typename Group::id_type local_id) {
  const std::size_t position = detail::linearize(local_id, g.get_local_range());
  return sycl::group_broadcast(g, x, static_cast<typename Group::linear_id_type>(position));
}

template <class Group>
detail::if_group<Group, bool> any_of_group(Group /*g*/, bool pred) {
  return detail::collective::any<detail::scope_of_v<Group>>(pred);
}
template <class Group>
detail::if_group<Group, bool> all_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, !pred);
}
template <class Group>
detail::if_group<Group, bool> none_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, pred);
}
template <class Group, class T, class Predicate>
detail::if_group<Group, bool> any_of_group(Group g, T x, Predicate pred) {
  return sycl::any_of_group(g, static_cast<bool>(pred(x)));
}
template <class Group, class T, class Predicate>
detail::if_group<Group, bool> all_of_group(Group g, T x, Predicate pred) {
  return sycl::all_of_group(g, static_cast<bool>(pred(x)));
}
template <class Group, class T, class Predicate>
detail::if_group<Group, bool> none_of_group(Group g, T x, Predicate pred) {
  return !sycl::any_of_group(g, x, pred);
}

// In these four, a work-item whose source lies outside the sub-group gets an unspecified value.
template <class Group, class T>
std::enable_if_t<std::is_same_v<Group, sub_group>, T>
select_from_group(Group /*g*/, T x, typename Group::id_type remote_local_id) {
  return detail::collective::shuffle(x, static_cast<std::uint32_t>(remote_local_id[0]));
}
template <class Group, class T>
std::enable_if_t<std::is_same_v<Group, sub_group>, T>
shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::collective::shuffle(x, g.get_local_linear_id() + delta);
}
template <class Group, class T>
std::enable_if_t<std::is_same_v<Group, sub_group>, T>
shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::collective::shuffle(x, g.get_local_linear_id() - delta);
}
template <class Group, class T>
std::enable_if_t<std::is_same_v<Group, sub_group>, T>
permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  return detail::collective::shuffle(x, g.get_local_linear_id() ^ mask);
}

template <class Group, class T, class BinaryOperation>
detail::if_group<Group, T> reduce_over_group(Group /*g*/, T x, BinaryOperation op) {
  return detail::collective::reduce<detail::scope_of_v<Group>>(x, op);
}
template <class Group, class Value, class T, class BinaryOperation>
detail::if_group<Group, T> reduce_over_group(Group g, Value x, T init, BinaryOperation op) {
  return static_cast<T>(op(init, sycl::reduce_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class T, class BinaryOperation>
detail::if_group<Group, T> inclusive_scan_over_group(Group /*g*/, T x, BinaryOperation op) {
  return detail::collective::scan<detail::scope_of_v<Group>,
                                  detail::collective_form::inclusive_scan>(x, op);
}
template <class Group, class Value, class T, class BinaryOperation>
detail::if_group<Group, T> inclusive_scan_over_group(Group g, Value x, BinaryOperation op, T init) {
  return static_cast<T>(op(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class Value, class T, class BinaryOperation>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, Value x, T init, BinaryOperation op) {
  const T before =
      detail::collective::scan<detail::scope_of_v<Group>, detail::collective_form::exclusive_scan>(
          static_cast<T>(x), op);
  return g.leader() ? init : static_cast<T>(op(init, before));
}
template <class Group, class T, class BinaryOperation>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, T x, BinaryOperation op) {
  static_assert(has_known_identity_v<BinaryOperation, T>,
                "this operation has no known identity: pass an initial value");
  return sycl::exclusive_scan_over_group(g, x, known_identity_v<BinaryOperation, T>, op);
}

} // namespace sycl
