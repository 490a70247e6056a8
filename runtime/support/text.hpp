#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sycl::detail {

/// Joins strings, characters and numbers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
/// The trimmed parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Nothing unless all of `text` is a decimal number that fits.
std::optional<std::uint64_t> to_number(std::string_view text);

} // namespace sycl::detail
