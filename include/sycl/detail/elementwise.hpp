// What vec, its swizzles and marray share: their traits, and applying a function to each element.
#pragma once

#include <sycl/detail/unrolled.hpp>
#include <sycl/half.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl::detail {

namespace arrays {

/// The base of the three. Each has `value_type`, `operator[]` and `shape`, which has `size`,
/// `array<T>` for the type that holds results, `mask<T>` for the one that holds the outcomes of
/// tests on `T`, and `truth`, their value for true.
///
/// `Self` keeps the empty bases of nested arrays from needing addresses of their own.
template <class Self>
struct array_base {};

} // namespace arrays

using arrays::array_base;

template <class Self>
std::true_type derives_from_array(const array_base<Self>*);
std::false_type derives_from_array(...);
template <class T>
inline constexpr bool is_array_v = decltype(detail::derives_from_array(std::declval<T*>()))::value;

/// The first array among `Args`, as `type`. It has no such member if there is none.
template <class... Args>
struct first_array {};
template <class First, class... Rest>
struct first_array<First, Rest...>
    : std::conditional_t<is_array_v<First>, std::enable_if<true, First>, first_array<Rest...>> {};
template <class... Args>
using first_array_t = typename first_array<Args...>::type;

/// The vec or marray that holds the value of `Array`.
template <class Array>
using held_t = typename Array::shape::template array<typename Array::value_type>;

/// Element `index` of an array. A scalar stands for every element.
template <class Operand>
constexpr decltype(auto) element(const Operand& operand, [[maybe_unused]] std::size_t index) {
  if constexpr (is_array_v<Operand>) {
    return operand[index];
  } else {
    return (operand);
  }
}

/// The array whose elements are `function(index)`.
template <class Result, class Function>
constexpr Result generate(const Function& function) {
  Result result;
  unrolled<Result::size()>(
      [&](std::size_t i) { result[i] = static_cast<typename Result::value_type>(function(i)); });
  return result;
}

template <class Shape, class Operand>
constexpr bool fits_shape() noexcept {
  if constexpr (is_array_v<Operand>) {
    return std::is_same_v<typename Operand::shape, Shape>;
  } else {
    return true;
  }
}

/// Applies `function` to the operands' elements, and gives an array of its results.
template <class Function, class... Operands>
constexpr auto map(const Function& function, const Operands&... operands) {
  using shape = typename first_array_t<Operands...>::shape;
  static_assert((fits_shape<shape, Operands>() && ...),
                "the arguments must be all vec or all marray, and of one size");
  using result = std::decay_t<decltype(function(detail::element(operands, 0)...))>;
  return detail::generate<typename shape::template array<result>>(
      [&](std::size_t i) { return function(detail::element(operands, i)...); });
}

/// As map, for a test: a vec gets -1 for true in signed integers, and an marray gets bools.
template <class Predicate, class... Operands>
constexpr auto test(const Predicate& predicate, const Operands&... operands) {
  using lead = first_array_t<Operands...>;
  using mask = typename lead::shape::template mask<typename lead::value_type>;
  return detail::generate<mask>([&](std::size_t i) {
    return predicate(detail::element(operands, i)...) ? lead::shape::truth : 0;
  });
}

template <class Array, class Other, class = void>
inline constexpr bool is_like_v = false;
template <class Array, class Other>
inline constexpr bool is_like_v<Array, Other, std::enable_if_t<is_array_v<Other>>> =
    std::is_same_v<held_t<Array>, held_t<Other>>;

/// Whether `Other` can be an operand beside `Array`: an array like it, or a scalar for it.
template <class Array, class Other>
inline constexpr bool is_partner_v =
    is_like_v<Array, Other> || std::is_convertible_v<const Other&, typename Array::value_type>;

/// `operand` as it is if it is an array like `Array`, and else as an element of that.
template <class Array, class Operand>
constexpr decltype(auto) as_partner(const Operand& operand) {
  if constexpr (is_like_v<Array, Operand>) {
    return (operand);
  } else {
    return static_cast<typename Array::value_type>(operand);
  }
}

/// How many elements of type `T` a constructor's argument gives. 0 if it gives none.
template <class T, class Argument>
constexpr std::size_t elements_given() noexcept {
  if constexpr (is_array_v<Argument>) {
    if (std::is_same_v<typename Argument::value_type, T>) return Argument::shape::size;
  }
  return std::is_convertible_v<const Argument&, T> ? 1 : 0;
}

template <class T, std::size_t Size, class... Arguments>
inline constexpr bool fills_v = ((elements_given<T, Arguments>() > 0) && ...) &&
                                (elements_given<T, Arguments>() + ... + 0) == Size;

/// Writes the elements that `argument` gives, and moves `out` past them.
template <class T, class Argument>
constexpr void append(T*& out, const Argument& argument) {
  unrolled<elements_given<T, Argument>()>(
      [&](std::size_t i) { *out++ = static_cast<T>(detail::element(argument, i)); });
}

struct no_element {};
/// The type of the conversion that only an array of one element has.
template <class T, std::size_t Size>
using element_if_single = std::conditional_t<Size == 1, T, no_element>;

} // namespace sycl::detail

/// Defines the aliases of `Template` for the usual element types and sizes, as `prefix##int4`.
#define PISYCL_ARRAY_ALIASES_OF(Template, name, type)                                              \
  using name##2 = Template<type, 2>;                                                               \
  using name##3 = Template<type, 3>;                                                               \
  using name##4 = Template<type, 4>;                                                               \
  using name##8 = Template<type, 8>;                                                               \
  using name##16 = Template<type, 16>;
#define PISYCL_ARRAY_ALIASES(Template, prefix)                                                     \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##char, std::int8_t)                                     \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##uchar, std::uint8_t)                                   \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##short, std::int16_t)                                   \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##ushort, std::uint16_t)                                 \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##int, std::int32_t)                                     \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##uint, std::uint32_t)                                   \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##long, std::int64_t)                                    \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##ulong, std::uint64_t)                                  \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##half, half)                                            \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##float, float)                                          \
  PISYCL_ARRAY_ALIASES_OF(Template, prefix##double, double)
