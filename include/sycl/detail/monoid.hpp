// An operation together with a value to start from, whether or not it has an identity.
#pragma once

#include <sycl/detail/collectives.hpp>

namespace sycl::detail {

/// Room for a `T`, which may have no default constructor.
template <class T>
class storage {
public:
  void set(const T& value) noexcept {
    __builtin_memcpy(bytes_, static_cast<const void*>(&value), sizeof(T));
  }
  T& get() noexcept { return *reinterpret_cast<T*>(bytes_); }
  const T& get() const noexcept { return *reinterpret_cast<const T*>(bytes_); }

private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

/// A `partial` is the combination of any number of values, none included.
template <class T, class Op, bool HasIdentity>
struct monoid {
  using partial = T;

  Op op;
  T identity;

  partial empty() const { return identity; }
  static partial lift(const T& value) { return value; }
  partial operator()(const partial& x, const partial& y) const { return static_cast<T>(op(x, y)); }
  /// Combines `first` with what `rest` holds.
  T prepend(const T& first, const partial& rest) const { return (*this)(first, rest); }
  static T value_of(const partial& x) { return x; }

  template <collective_scope Scope>
  partial reduce_over(const partial& x) const {
    return collective::reduce<Scope>(x, op);
  }
};

template <class T, class Op>
struct monoid<T, Op, false> {
  struct partial {
    storage<T> value;
    bool has_value = false;
  };

  Op op;

  partial empty() const { return {}; }
  static partial lift(const T& value) {
    partial result{{}, true};
    result.value.set(value);
    return result;
  }
  partial operator()(const partial& x, const partial& y) const {
    if (!x.has_value) return y;
    return lift(prepend(value_of(x), y));
  }
  T prepend(const T& first, const partial& rest) const {
    if (!rest.has_value) return first;
    return static_cast<T>(op(first, value_of(rest)));
  }
  static T value_of(const partial& x) { return x.value.get(); }

  template <collective_scope Scope>
  partial reduce_over(const partial& x) const {
    return collective::reduce<Scope>(x, *this);
  }
};

/// With the identity, if it is known.
template <class T, class Op>
monoid<T, Op, has_known_identity_v<Op, T>> make_monoid(const Op& op) {
  if constexpr (has_known_identity_v<Op, T>) {
    return {op, known_identity_v<Op, T>};
  } else {
    return {op};
  }
}

} // namespace sycl::detail
