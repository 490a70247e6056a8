#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>

namespace sycl::detail {

using digest = std::array<std::uint64_t, 2>;

template <class T>
  requires std::has_unique_object_representations_v<T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A 128-bit hash of texts and plain values. Where one part ends and the next begins counts too.
template <class... Parts>
digest digest_of(const Parts&... parts) {
  std::string hashes;
  const auto add = [&]<class Part>(const Part& part) {
    std::string_view bytes;
    if constexpr (std::is_convertible_v<Part, std::string_view>)
      bytes = part;
    else
      bytes = bytes_of(part);
    hashes += bytes_of(XXH3_128bits(bytes.data(), bytes.size()));
  };
  (add(parts), ...);
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size());
  return {hash.low64, hash.high64};
}

/// 32 hexadecimal digits.
inline std::string to_text(const digest& value) {
  std::array<char, 33> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, value[0], value[1]);
  return text.data();
}

} // namespace sycl::detail
