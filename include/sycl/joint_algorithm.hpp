// The algorithms in which a group works through a range of memory together.
#pragma once

#include <sycl/detail/monoid.hpp>
#include <sycl/group_algorithm.hpp>

#include <array> // For the iterator traits and tags: <iterator> is slow to parse.

namespace sycl {

namespace detail {

template <class Ptr>
using pointee_t = std::remove_cv_t<typename std::iterator_traits<Ptr>::value_type>;

/// Calls `visit(position, is_inside)` for tile after tile, equally often in every work-item.
template <class Group, class Visitor>
void for_each_tile(const Group& g, std::ptrdiff_t count, const Visitor& visit) {
  const auto own = static_cast<std::ptrdiff_t>(g.get_local_linear_id());
  const auto width = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  for (std::ptrdiff_t base = 0; base < count; base += width) visit(base + own, base + own < count);
}

template <class T, class Group, class Ptr, class Monoid>
typename Monoid::partial joint_partial(const Group& g, Ptr first, Ptr last, const Monoid& combine) {
  auto total = combine.empty();
  detail::for_each_tile(g, last - first, [&](std::ptrdiff_t i, bool is_inside) {
    if (is_inside) total = combine(total, Monoid::lift(static_cast<T>(first[i])));
  });
  return combine.template reduce_over<scope_of_v<Group>>(total);
}

/// `scan_tile(x, carry)` gives the work-item's output and sets `carry` to its inclusive result.
template <class Group, class InPtr, class OutPtr, class T, class ScanTile>
OutPtr joint_scan(const Group& g, InPtr first, InPtr last, OutPtr result, T carry,
                  const ScanTile& scan_tile) {
  detail::for_each_tile(g, last - first, [&](std::ptrdiff_t i, bool is_inside) {
    // What lies past the end reaches no output, so any value will do.
    const T output = scan_tile(is_inside ? static_cast<T>(first[i]) : carry, carry);
    if (is_inside) result[i] = output;
    carry = sycl::group_broadcast(g, carry, g.get_local_linear_range() - 1);
  });
  sycl::group_barrier(g);
  return result + (last - first);
}

} // namespace detail

template <class Group, class Ptr, class Predicate>
detail::if_group<Group, bool> joint_any_of(Group g, Ptr first, Ptr last, Predicate pred) {
  bool found = false;
  detail::for_each_tile(g, last - first, [&](std::ptrdiff_t i, bool is_inside) {
    if (is_inside && pred(first[i])) found = true;
  });
  return sycl::any_of_group(g, found);
}
template <class Group, class Ptr, class Predicate>
detail::if_group<Group, bool> joint_all_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, [&](auto& x) { return !pred(x); });
}
template <class Group, class Ptr, class Predicate>
detail::if_group<Group, bool> joint_none_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, pred);
}

template <class Group, class Ptr, class BinaryOperation, class T = detail::pointee_t<Ptr>>
detail::if_group<Group, T> joint_reduce(Group g, Ptr first, Ptr last, BinaryOperation op) {
  const auto combine = detail::make_monoid<T>(op);
  return combine.value_of(detail::joint_partial<T>(g, first, last, combine));
}
template <class Group, class Ptr, class T, class BinaryOperation>
detail::if_group<Group, T> joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation op) {
  const auto combine = detail::make_monoid<T>(op);
  return combine.prepend(init, detail::joint_partial<T>(g, first, last, combine));
}

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation>
detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation op, T init) {
  return detail::joint_scan(g, first, last, result, init, [&](T x, T& carry) {
    return carry = sycl::inclusive_scan_over_group(g, x, op, carry);
  });
}
template <class Group, class InPtr, class OutPtr, class BinaryOperation>
detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation op) {
  if (first == last) return result;
  const auto init = static_cast<detail::pointee_t<OutPtr>>(*first);
  const OutPtr end = sycl::joint_inclusive_scan(g, first + 1, last, result + 1, op, init);
  // Only now, as the scan may be in place.
  if (g.leader()) *result = init;
  sycl::group_barrier(g);
  return end;
}

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation>
detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, T init, BinaryOperation op) {
  return detail::joint_scan(g, first, last, result, init, [&](T x, T& carry) {
    const T before = sycl::exclusive_scan_over_group(g, x, carry, op);
    carry = static_cast<T>(op(before, x));
    return before;
  });
}
template <class Group, class InPtr, class OutPtr, class BinaryOperation>
detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation op) {
  using value_type = detail::pointee_t<OutPtr>;
  static_assert(has_known_identity_v<BinaryOperation, value_type>,
                "this operation has no known identity: pass an initial value");
  return sycl::joint_exclusive_scan(g, first, last, result,
                                    known_identity_v<BinaryOperation, value_type>, op);
}

} // namespace sycl
