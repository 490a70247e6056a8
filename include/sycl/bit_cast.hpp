#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

template <class To, class From,
          std::enable_if_t<sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                               std::is_trivially_copyable_v<From>,
                           int> = 0>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

namespace detail {

template <std::size_t Bytes>
using unsigned_of_size_t = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The unsigned integer that holds a scalar's bits.
template <class T>
using bits_t = unsigned_of_size_t<sizeof(T)>;

template <class T>
constexpr bits_t<T> bits_of(T value) noexcept {
  return sycl::bit_cast<bits_t<T>>(value);
}
template <class T, class Bits>
constexpr T from_bits(Bits bits) noexcept {
  return sycl::bit_cast<T>(static_cast<bits_t<T>>(bits));
}

} // namespace detail
} // namespace sycl
