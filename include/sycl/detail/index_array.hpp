// What range and id share: the elements, and one set of operators that lookup finds through the
// base class.
#pragma once

#include <sycl/detail/unrolled.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

/// The target of the conversion to a number where there are several dimensions.
struct no_conversion {};
template <int Dimensions>
using size_if_1d = std::conditional_t<Dimensions == 1, std::size_t, no_conversion>;

namespace indices {

template <class Self, int Dimensions>
class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

public:
  using index_type = Self;
  static constexpr int dimensions = Dimensions;

  constexpr index_array() noexcept = default;
  template <int Rank = Dimensions, std::enable_if_t<Rank == 1, int> = 0>
  constexpr index_array(std::size_t dim0) noexcept : values_{dim0} {}
  template <int Rank = Dimensions, std::enable_if_t<Rank == 2, int> = 0>
  constexpr index_array(std::size_t dim0, std::size_t dim1) noexcept : values_{dim0, dim1} {}
  template <int Rank = Dimensions, std::enable_if_t<Rank == 3, int> = 0>
  constexpr index_array(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : values_{dim0, dim1, dim2} {}

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

private:
  std::size_t values_[Dimensions] = {};
};

/// The range or id whose elements are `element(dimension)`.
template <class Index, class Element>
constexpr Index make_index(Element element) noexcept {
  if constexpr (Index::dimensions == 1) {
    return Index(element(0));
  } else if constexpr (Index::dimensions == 2) {
    return Index(element(0), element(1));
  } else {
    return Index(element(0), element(1), element(2));
  }
}

template <class T>
inline constexpr bool is_count_v =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

/// `Index::index_type`, if `Other` can be its partner in an operation. A floating-point number
/// cannot: `id<1> * 0.5` is the built-in product.
template <class Index, class Other>
using partner_t =
    std::enable_if_t<is_count_v<Other> ||
                         (std::is_class_v<Other> &&
                          std::is_convertible_v<const Other&, typename Index::index_type>),
                     typename Index::index_type>;

template <class Lhs, class Rhs>
partner_t<Lhs, Rhs> common_index(int);
template <class Lhs, class Rhs>
partner_t<Rhs, Lhs> common_index(long);
template <class Lhs, class Rhs>
using common_index_t = decltype(common_index<Lhs, Rhs>(0));

template <class Index, class T>
constexpr std::size_t element_of(const T& operand, int dimension) noexcept {
  if constexpr (is_count_v<T>) {
    return static_cast<std::size_t>(operand);
  } else {
    const Index& index = operand;
    return index[dimension];
  }
}

#define PISYCL_INDEX_OPERATOR(op)                                                                  \
  template <class Lhs, class Rhs, class Index = common_index_t<Lhs, Rhs>>                          \
  constexpr Index operator op(const Lhs& lhs, const Rhs& rhs) noexcept {                           \
    return make_index<Index>([&](int d) -> std::size_t {                                           \
      return element_of<Index>(lhs, d) op element_of<Index>(rhs, d);                               \
    });                                                                                            \
  }
#define PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(op)                                                   \
  PISYCL_INDEX_OPERATOR(op)                                                                        \
  template <class Lhs, class Rhs = Lhs, class Index = partner_t<Lhs, Rhs>>                         \
  constexpr Index& operator op## = (Lhs & lhs, const Rhs& rhs) noexcept {                          \
    return static_cast<Index&>(lhs) = lhs op rhs;                                                  \
  }
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(+)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(-)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(*)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(/)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(%)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(<<)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(>>)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(&)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(|)
PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT(^)
PISYCL_INDEX_OPERATOR(&&)
PISYCL_INDEX_OPERATOR(||)
PISYCL_INDEX_OPERATOR(<)
PISYCL_INDEX_OPERATOR(>)
PISYCL_INDEX_OPERATOR(<=)
PISYCL_INDEX_OPERATOR(>=)
#undef PISYCL_INDEX_OPERATOR_AND_ASSIGNMENT
#undef PISYCL_INDEX_OPERATOR

template <class Lhs, class Rhs, class Index = common_index_t<Lhs, Rhs>>
constexpr bool operator==(const Lhs& lhs, const Rhs& rhs) noexcept {
  static_assert(Index::dimensions == 1 || !(is_count_v<Lhs> || is_count_v<Rhs>),
                "only a one-dimensional range or id compares with a number");
  bool are_equal = true;
  unrolled<Index::dimensions>(
      [&](int d) { are_equal &= element_of<Index>(lhs, d) == element_of<Index>(rhs, d); });
  return are_equal;
}
template <class Lhs, class Rhs, class Index = common_index_t<Lhs, Rhs>>
constexpr bool operator!=(const Lhs& lhs, const Rhs& rhs) noexcept {
  return !(lhs == rhs);
}

template <class T, class Index = typename T::index_type>
constexpr Index operator+(const T& index) noexcept {
  return index;
}
template <class T, class Index = typename T::index_type>
constexpr Index operator-(const T& index) noexcept {
  return 0 - index;
}
template <class T, class Index = typename T::index_type>
constexpr Index& operator++(T& index) noexcept {
  return index += 1;
}
template <class T, class Index = typename T::index_type>
constexpr Index& operator--(T& index) noexcept {
  return index -= 1;
}
template <class T, class Index = typename T::index_type>
constexpr Index operator++(T& index, int) noexcept {
  return (index += 1) - 1;
}
template <class T, class Index = typename T::index_type>
constexpr Index operator--(T& index, int) noexcept {
  return (index -= 1) + 1;
}

} // namespace indices

using indices::index_array;
using indices::make_index;

/// Constructs the classes that only the implementation may.
struct builder {
  template <class T, class... Args>
  static constexpr T make(const Args&... args) noexcept {
    return T(args...);
  }
};

} // namespace sycl::detail
