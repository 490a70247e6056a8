#pragma once

#include <sycl/access.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/memory_model.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {

namespace detail {

/// The part of `order` that applies to a load.
constexpr memory_order read_order(memory_order order) noexcept {
  if (order == memory_order::release) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::acquire : order;
}
constexpr memory_order write_order(memory_order order) noexcept {
  if (order == memory_order::acquire) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::release : order;
}

} // namespace detail

/// Atomic operations on an integer, a floating-point number or a pointer of 4 or 8 bytes.
template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes an integer, a floating-point number or a pointer, of 4 or 8 "
                "bytes");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of atomic_ref is relaxed, acq_rel or seq_cst");

  template <class U>
  using if_integer = std::enable_if_t<std::is_integral_v<U>, T>;
  template <class U>
  using if_number = std::enable_if_t<std::is_arithmetic_v<U>, T>;
  template <class U>
  using if_countable = std::enable_if_t<!std::is_floating_point_v<U>, T>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::read_order(DefaultOrder);
  static constexpr memory_order default_write_order = detail::write_order(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) noexcept : object_(&object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = default_scope) const noexcept {
    PISYCL_ATOMIC(store_n, scope, bits(), detail::bits_of(operand),
                  detail::builtin_order(detail::write_order(order)));
  }
  T load(memory_order order = default_read_order,
         memory_scope scope = default_scope) const noexcept {
    return detail::from_bits<T>(
        PISYCL_ATOMIC(load_n, scope, bits(), detail::builtin_order(detail::read_order(order))));
  }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as the specification has it
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = default_scope) const noexcept {
    return detail::from_bits<T>(PISYCL_ATOMIC(exchange_n, scope, bits(), detail::bits_of(operand),
                                              detail::builtin_order(order)));
  }

  bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = default_scope) const noexcept {
    auto seen = detail::bits_of(expected);
    const bool exchanged = PISYCL_ATOMIC(
        compare_exchange_n, scope, bits(), &seen, detail::bits_of(desired), false,
        detail::builtin_order(success), detail::builtin_order(detail::read_order(failure)));
    if (!exchanged) expected = detail::from_bits<T>(seen);
    return exchanged;
  }
  bool compare_exchange_strong(T& expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, order, scope);
  }
  bool compare_exchange_weak(T& expected, T desired, memory_order success, memory_order failure,
                             memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope);
  }
  bool compare_exchange_weak(T& expected, T desired, memory_order order = DefaultOrder,
                             memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, order, scope);
  }

  T fetch_add(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = default_scope) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      const auto bytes = static_cast<std::size_t>(operand) * sizeof(std::remove_pointer_t<T>);
      return detail::from_bits<T>(
          PISYCL_ATOMIC(fetch_add, scope, bits(), bytes, detail::builtin_order(order)));
    } else {
      return PISYCL_ATOMIC(fetch_add, scope, object_, operand, detail::builtin_order(order));
    }
  }
  /// Hardware has an atomic addition, but seldom a subtraction.
  T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = default_scope) const noexcept {
    return fetch_add(negated(operand), order, scope);
  }

#define PISYCL_FETCH(name, constraint)                                                             \
  template <class U = T>                                                                           \
  constraint<U> name(T operand, memory_order order = DefaultOrder,                                 \
                     memory_scope scope = default_scope) const noexcept
#define PISYCL_BITWISE(name, op)                                                                   \
  PISYCL_FETCH(name, if_integer) {                                                                 \
    return PISYCL_ATOMIC(name, scope, object_, operand, detail::builtin_order(order));             \
  }                                                                                                \
  template <class U = T>                                                                           \
  if_integer<U> operator op## = (T operand) const noexcept {                                       \
    return name(operand) op operand;                                                               \
  }
  PISYCL_BITWISE(fetch_and, &)
  PISYCL_BITWISE(fetch_or, |)
  PISYCL_BITWISE(fetch_xor, ^)
  PISYCL_FETCH(fetch_min, if_number) {
    return PISYCL_ATOMIC(fetch_min, scope, object_, operand, detail::builtin_order(order));
  }
  PISYCL_FETCH(fetch_max, if_number) {
    return PISYCL_ATOMIC(fetch_max, scope, object_, operand, detail::builtin_order(order));
  }
#undef PISYCL_BITWISE
#undef PISYCL_FETCH

  T operator+=(difference_type operand) const noexcept {
    const T old = fetch_add(operand);
    if constexpr (std::is_integral_v<T>) {
      const auto wrapped = detail::bits_of(old) + detail::bits_of(operand);
      return static_cast<T>(wrapped);
    } else {
      return old + operand;
    }
  }
  T operator-=(difference_type operand) const noexcept { return *this += negated(operand); }

  template <class U = T>
  if_countable<U> operator++() const noexcept {
    return *this += 1;
  }
  template <class U = T>
  if_countable<U> operator--() const noexcept {
    return *this -= 1;
  }
  template <class U = T>
  if_countable<U> operator++(int) const noexcept {
    return fetch_add(1);
  }
  template <class U = T>
  if_countable<U> operator--(int) const noexcept {
    return fetch_sub(1);
  }

private:
  /// Integers wrap.
  static difference_type negated(difference_type operand) noexcept {
    if constexpr (std::is_floating_point_v<T>) {
      return -operand;
    } else {
      return static_cast<difference_type>(0 - detail::bits_of(operand));
    }
  }
  detail::bits_t<T>* bits() const noexcept { return reinterpret_cast<detail::bits_t<T>*>(object_); }

  T* object_;
};

} // namespace sycl
