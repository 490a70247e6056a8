// Shuffles, reductions, scans and broadcasts of any trivially copyable type. Each uses the target's
// own collective if one fits, and else shuffles within a sub-group and scratch memory between them.
// All work-items of the group call them together. They combine in the order of the linear ids and
// need no identity.
#pragma once

#include <sycl/functional.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::detail::collective {

using scope = collective_scope;

// A word may be padding, and passing an indeterminate value to a function is otherwise undefined.
#ifdef __SYCL_DEVICE_ONLY__
#define PISYCL_MAYBE_PADDING [[clang::maybe_undef]]
#else
#define PISYCL_MAYBE_PADDING
#endif
inline std::uint32_t shuffle_word(std::uint32_t word PISYCL_MAYBE_PADDING, std::uint32_t lane) {
  return __pisycl_shuffle(word, lane);
}
#undef PISYCL_MAYBE_PADDING

/// The `value` of the work-item at `lane` in the sub-group.
template <class T, std::size_t... Word>
T shuffle(T value, std::uint32_t lane, std::index_sequence<Word...>) {
  std::uint32_t words[sizeof...(Word)] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
  ((words[Word] = shuffle_word(words[Word], lane)), ...);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}
template <class T>
T shuffle(const T& value, std::uint32_t lane) {
  return collective::shuffle(value, lane, std::make_index_sequence<(sizeof(T) + 3) / 4>());
}

/// Calls `step` with 1, 2, 4 and so on below the size of a sub-group, with no loop left to unroll.
template <std::uint32_t Distance = 1, class Step>
void for_each_distance(const Step& step) {
  if (Distance >= __pisycl_sub_group_max_size()) return;
  step(Distance);
  if constexpr (Distance < 32) collective::for_each_distance<2 * Distance>(step);
}

/// A slot for each sub-group of the largest work-group.
template <class T>
T* sub_group_slots() {
  const std::size_t largest_group = __pisycl_is_cpu() ? 4096 : 1024;
  return static_cast<T*>(
      __pisycl_group_scratch(sizeof(T) * (largest_group / __pisycl_sub_group_max_size())));
}

template <class Op, class T>
inline constexpr bool fits_target_v =
    std::is_arithmetic_v<T> && sizeof(T) <= 8 && has_identity<T>(operation_of<Op, T>());

template <class T>
constexpr collective_op target_operation(operation op) noexcept {
  constexpr bool is_signed = std::is_signed_v<T>;
  switch (op) {
  case operation::add:
    return collective_op::add;
  case operation::mul:
    return collective_op::mul;
  case operation::bit_and:
  case operation::all:
    return collective_op::bit_and;
  case operation::bit_xor:
    return collective_op::bit_xor;
  case operation::min:
    return is_signed ? collective_op::min : collective_op::umin;
  case operation::max:
    return is_signed ? collective_op::max : collective_op::umax;
  default:
    return collective_op::bit_or;
  }
}

template <scope Scope, collective_form Form, class Op, class T>
T on_target([[maybe_unused]] T x) {
#ifdef __SYCL_DEVICE_ONLY__
  constexpr collective_op op = target_operation<T>(operation_of<Op, T>());
  if constexpr (std::is_same_v<T, float>) {
    return __pisycl_collective_f32(x, op, Form, Scope);
  } else if constexpr (std::is_same_v<T, double>) {
    return __pisycl_collective_f64(x, op, Form, Scope);
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<T>(__pisycl_collective_i64(static_cast<std::uint64_t>(x), op, Form, Scope));
  } else {
    return static_cast<T>(__pisycl_collective_i32(static_cast<std::uint32_t>(x), op, Form, Scope));
  }
#else
  return x;
#endif
}

/// Only lane 0 is sure to get the result, unless the sub-group is full and `op` commutes.
template <class T, class Op>
T reduce_lanes(T x, const Op& op) {
  collective::for_each_distance([&](std::uint32_t distance) {
    const std::uint32_t partner = __pisycl_sub_group_lane() ^ distance;
    const T other = collective::shuffle(x, partner);
    if (sub_groups_are_full() || partner < sub_group_size()) x = static_cast<T>(op(x, other));
  });
  return x;
}

template <class T, class Op>
T reduce_sub_group(T x, const Op& op) {
  // The minimum of floats does not commute: consider a NaN, or the two zeros.
  constexpr operation kind = operation_of<Op, T>();
  constexpr bool commutes =
      has_identity<T>(kind) &&
      (std::is_integral_v<T> || kind == operation::add || kind == operation::mul);
  x = collective::reduce_lanes(x, op);
  return commutes && sub_groups_are_full() ? x : collective::shuffle(x, 0);
}

/// Gives every work-item the combination of the `x` in lane 0 of each sub-group.
template <class T, class Op>
T reduce_leaders(T x, const Op& op) {
  T* const slots = sub_group_slots<T>();
  const std::uint32_t count = sub_group_count();
  if (__pisycl_sub_group_lane() == 0) slots[__pisycl_sub_group_id()] = x;
  __pisycl_work_group_barrier();
  if (count == __pisycl_sub_group_max_size() && sub_groups_are_full()) {
    x = collective::reduce_sub_group(slots[__pisycl_sub_group_lane()], op);
  } else {
    x = slots[0];
    for (std::uint32_t i = 1; i < count; ++i) x = static_cast<T>(op(x, slots[i]));
  }
  __pisycl_work_group_barrier();
  return x;
}

template <scope Scope, class T, class Op>
T reduce(const T& x, const Op& op) {
  if constexpr (fits_target_v<Op, T>) {
    if (__pisycl_has_collectives()) return on_target<Scope, collective_form::reduce, Op>(x);
  }
  if constexpr (Scope == scope::sub_group) {
    return collective::reduce_sub_group(x, op);
  } else {
    return collective::reduce_leaders(collective::reduce_lanes(x, op), op);
  }
}

/// An exclusive scan gives the first work-item an unspecified value.
template <scope Scope, collective_form Form, class T, class Op>
T scan(T x, const Op& op) {
  if constexpr (fits_target_v<Op, T>) {
    if (__pisycl_has_collectives()) return on_target<Scope, Form, Op>(x);
  }
  constexpr bool is_exclusive = Form == collective_form::exclusive_scan;
  const std::uint32_t lane = __pisycl_sub_group_lane();
  collective::for_each_distance([&](std::uint32_t distance) {
    const T earlier = collective::shuffle(x, lane - distance);
    if (lane >= distance) x = static_cast<T>(op(earlier, x));
  });
  T result = is_exclusive ? collective::shuffle(x, lane - 1) : x;

  if constexpr (Scope == scope::work_group) {
    T* const totals = sub_group_slots<T>();
    const std::uint32_t own = __pisycl_sub_group_id();
    if (lane == sub_group_size() - 1) totals[own] = x;
    __pisycl_work_group_barrier();
    // The trip count is the same for all, so that the loop unrolls.
    T before = totals[0];
    for (std::uint32_t i = 1; i + 1 < sub_group_count(); ++i) {
      const T total = totals[i];
      if (i < own) before = static_cast<T>(op(before, total));
    }
    if (own > 0) result = is_exclusive && lane == 0 ? before : static_cast<T>(op(before, result));
    __pisycl_work_group_barrier();
  }
  return result;
}

/// Gives every work-item of the work-group the `x` of the one that `is_source`.
template <class T>
T broadcast(T x, bool is_source) {
  T* const slot = static_cast<T*>(__pisycl_group_scratch(sizeof(T)));
  if (is_source) *slot = x;
  __pisycl_work_group_barrier();
  x = *slot;
  __pisycl_work_group_barrier();
  return x;
}

template <scope Scope>
bool any(bool predicate) {
  if constexpr (Scope == scope::sub_group) {
    return __pisycl_ballot(predicate) != 0;
  } else if (__pisycl_has_collectives()) {
    return on_target<Scope, collective_form::reduce, logical_or<>>(predicate);
  } else {
    const std::uint32_t in_sub_group = __pisycl_ballot(predicate) != 0 ? 1 : 0;
    return collective::reduce_leaders(in_sub_group, bit_or<>()) != 0;
  }
}

} // namespace sycl::detail::collective
