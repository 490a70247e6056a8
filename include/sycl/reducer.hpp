#pragma once

#include <sycl/detail/monoid.hpp>

namespace sycl {

/// A work-item's handle on a reduction variable, or with one dimension on a span of them. It refers
/// to partial results that belong to this work-item alone.
template <class T, class BinaryOperation, int Dimensions, bool HasIdentity>
class reducer {
  using monoid = detail::monoid<T, BinaryOperation, HasIdentity>;
  using partial = typename monoid::partial;

  template <class U, detail::operation Operation, bool Condition = true>
  using if_is = std::enable_if_t<
      Dimensions == 0 && detail::operation_of<BinaryOperation, U>() == Operation && Condition, int>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  template <int Rank = Dimensions, std::enable_if_t<Rank == 0, int> = 0>
  reducer& combine(const T& value) {
    *partials_ = combine_(*partials_, monoid::lift(value));
    return *this;
  }

  template <int Rank = Dimensions, std::enable_if_t<Rank == 1, int> = 0>
  reducer<T, BinaryOperation, 0, HasIdentity> operator[](std::size_t index) {
    return detail::builder::make<reducer<T, BinaryOperation, 0, HasIdentity>>(combine_,
                                                                              partials_ + index);
  }

  template <bool Known = HasIdentity, std::enable_if_t<Known, int> = 0>
  T identity() const {
    return combine_.identity;
  }

#define PISYCL_REDUCER_OPERATOR(op, name)                                                          \
  template <class U = T, if_is<U, detail::operation::name> = 0>                                    \
  reducer& operator op(const T& value) {                                                           \
    return combine(value);                                                                         \
  }
  PISYCL_REDUCER_OPERATOR(+=, add)
  PISYCL_REDUCER_OPERATOR(*=, mul)
  PISYCL_REDUCER_OPERATOR(&=, bit_and)
  PISYCL_REDUCER_OPERATOR(|=, bit_or)
  PISYCL_REDUCER_OPERATOR(^=, bit_xor)
#undef PISYCL_REDUCER_OPERATOR

  template <class U = T,
            if_is<U, detail::operation::add, std::is_integral_v<U> && !std::is_same_v<U, bool>> = 0>
  reducer& operator++() {
    return combine(T{1});
  }
  void operator++(int) { ++*this; }

private:
  friend struct detail::builder;

  reducer(const monoid& combine, partial* partials) noexcept
      : combine_(combine), partials_(partials) {}

  monoid combine_;
  partial* partials_;
};

} // namespace sycl
