// The members that vec and its swizzles share.
#pragma once

#include <sycl/detail/array_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class DataT, int NumElements>
class vec;

namespace detail {

template <int Size>
struct vec_shape {
  static constexpr std::size_t size = Size;
  static constexpr int truth = -1;
  template <class T>
  using array = vec<T, Size>;
  template <class T>
  using mask = vec<std::make_signed_t<bits_t<T>>, Size>;
};

/// The index of the fourth element that `hi` and `odd` of three elements name. Writes to it are
/// dropped.
inline constexpr int no_index = -1;

/// `Self` has `operator[]`, and `view<Indices...>()`, which makes a swizzle with no check.
template <class Self, class T, int Size>
class vec_interface : public array_base<Self> {
  static_assert(Size == 1 || Size == 2 || Size == 3 || Size == 4 || Size == 8 || Size == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements");

public:
  using element_type = T;
  using value_type = T;
  using shape = vec_shape<Size>;

  static constexpr std::size_t size() noexcept { return Size; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (Size == 3 ? 4 : Size); }
  constexpr std::size_t get_count() const noexcept { return size(); }
  constexpr std::size_t get_size() const noexcept { return byte_size(); }

  constexpr operator element_if_single<T, Size>() const { return self()[0]; }
  template <class U, std::enable_if_t<Size == 1 && !std::is_same_v<U, T> && !is_array_v<U> &&
                                          (is_number_v<U> || std::is_enum_v<U>),
                                      int> = 0>
  constexpr explicit operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <class ConvertT, rounding_mode RoundingMode = rounding_mode::automatic>
  vec<ConvertT, Size> convert() const {
    return detail::map([](T x) { return detail::convert<ConvertT, RoundingMode>(x); }, self());
  }
  template <class AsT>
  constexpr AsT as() const {
    return sycl::bit_cast<AsT>(vec<T, Size>(self()));
  }

  /// `offset` counts whole vectors.
  void load(std::size_t offset, const T* source) { self() = read(source + offset * Size); }
  void load(std::size_t offset, const T* source) const { self() = read(source + offset * Size); }
  void store(std::size_t offset, T* destination) const {
    T* out = destination + offset * Size;
    detail::append(out, self());
  }

#define PISYCL_BOTH(name, ...)                                                                     \
  constexpr decltype(auto) name() { return __VA_ARGS__; }                                          \
  constexpr decltype(auto) name() const { return __VA_ARGS__; }

  template <int... Indices>
  constexpr auto swizzle() {
    check<Indices...>();
    return self().template view<Indices...>();
  }
  template <int... Indices>
  constexpr auto swizzle() const {
    check<Indices...>();
    return self().template view<Indices...>();
  }

  PISYCL_BOTH(lo, half_of<0, 1>(self(), half_indices()))
  PISYCL_BOTH(hi, half_of<(Size + 1) / 2, 1>(self(), half_indices()))
  PISYCL_BOTH(even, half_of<0, 2>(self(), half_indices()))
  PISYCL_BOTH(odd, half_of<1, 2>(self(), half_indices()))

  // clang-format off
#define PISYCL_ELEMENT(name, index) PISYCL_BOTH(name, (check<index>(), self()[index]))
  PISYCL_ELEMENT(x, 0)   PISYCL_ELEMENT(y, 1)   PISYCL_ELEMENT(z, 2)   PISYCL_ELEMENT(w, 3)
  PISYCL_ELEMENT(r, 0)   PISYCL_ELEMENT(g, 1)   PISYCL_ELEMENT(b, 2)   PISYCL_ELEMENT(a, 3)
  PISYCL_ELEMENT(s0, 0)  PISYCL_ELEMENT(s1, 1)  PISYCL_ELEMENT(s2, 2)  PISYCL_ELEMENT(s3, 3)
  PISYCL_ELEMENT(s4, 4)  PISYCL_ELEMENT(s5, 5)  PISYCL_ELEMENT(s6, 6)  PISYCL_ELEMENT(s7, 7)
  PISYCL_ELEMENT(s8, 8)  PISYCL_ELEMENT(s9, 9)  PISYCL_ELEMENT(sA, 10) PISYCL_ELEMENT(sB, 11)
  PISYCL_ELEMENT(sC, 12) PISYCL_ELEMENT(sD, 13) PISYCL_ELEMENT(sE, 14) PISYCL_ELEMENT(sF, 15)
#undef PISYCL_ELEMENT

#ifdef SYCL_SIMPLE_SWIZZLES
  // Each level defines the swizzle that it is given, and those with one more letter.
#define PISYCL_4(name, ...) PISYCL_BOTH(name, swizzle<__VA_ARGS__>())
#define PISYCL_3(a, b, c, d, name, ...) PISYCL_4(name, __VA_ARGS__)                                \
  PISYCL_4(name##a, __VA_ARGS__, 0) PISYCL_4(name##b, __VA_ARGS__, 1)                              \
  PISYCL_4(name##c, __VA_ARGS__, 2) PISYCL_4(name##d, __VA_ARGS__, 3)
#define PISYCL_2(a, b, c, d, name, ...) PISYCL_4(name, __VA_ARGS__)                                \
  PISYCL_3(a, b, c, d, name##a, __VA_ARGS__, 0) PISYCL_3(a, b, c, d, name##b, __VA_ARGS__, 1)      \
  PISYCL_3(a, b, c, d, name##c, __VA_ARGS__, 2) PISYCL_3(a, b, c, d, name##d, __VA_ARGS__, 3)
#define PISYCL_1(a, b, c, d, name, index)                                                          \
  PISYCL_2(a, b, c, d, name##a, index, 0) PISYCL_2(a, b, c, d, name##b, index, 1)                  \
  PISYCL_2(a, b, c, d, name##c, index, 2) PISYCL_2(a, b, c, d, name##d, index, 3)
#define PISYCL_SWIZZLES(a, b, c, d)                                                                \
  PISYCL_1(a, b, c, d, a, 0) PISYCL_1(a, b, c, d, b, 1)                                            \
  PISYCL_1(a, b, c, d, c, 2) PISYCL_1(a, b, c, d, d, 3)
  PISYCL_SWIZZLES(x, y, z, w)
  PISYCL_SWIZZLES(r, g, b, a)
#undef PISYCL_SWIZZLES
#undef PISYCL_1
#undef PISYCL_2
#undef PISYCL_3
#undef PISYCL_4
#endif
#undef PISYCL_BOTH
    // clang-format on

    private : using half_indices = std::make_integer_sequence<int, (Size + 1) / 2>;

  constexpr Self& self() noexcept { return static_cast<Self&>(*this); }
  constexpr const Self& self() const noexcept { return static_cast<const Self&>(*this); }

  template <int... Indices>
  static constexpr void check() noexcept {
    static_assert(((Indices >= 0 && Indices < Size) && ...), "the vec has no such element");
  }
  template <int First, int Step, class Whole, int... Positions>
  static constexpr auto half_of(Whole& whole, std::integer_sequence<int, Positions...>) {
    static_assert(Size > 1, "a vec of one element has no halves");
    return whole.template view<(First + Step * Positions < Size ? First + Step * Positions
                                                                : no_index)...>();
  }
  static vec<T, Size> read(const T* source) {
    return detail::generate<vec<T, Size>>([source](std::size_t i) { return source[i]; });
  }
};

} // namespace detail
} // namespace sycl
