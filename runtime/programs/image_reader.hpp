#pragma once

#include <pi/enums.h>
#include <pi/image.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace sycl::detail {

pi_binary_format binary_format_of(std::string_view content);

/// Reads a device image (pi/image.h) in place. It touches only the parts that it is asked for, and
/// throws errc::runtime if one of them is damaged. The bytes need no alignment.
class image_reader {
public:
  struct binary {
    std::string_view content;
    std::array<std::uint64_t, 2> hash;
    std::vector<std::string_view> imports;
  };

  /// Throws unless `bytes` is an image of a version that this release knows.
  explicit image_reader(std::string_view bytes);
  explicit image_reader(const pi_image& image)
      : image_reader(std::string_view(static_cast<const char*>(image.data), image.size)) {}

  /// Takes logarithmic time.
  std::optional<pi_image_symbol> find_symbol(std::string_view name) const;

  std::vector<pi_image_symbol> symbols() const;
  std::string_view text(pi_image_span span) const;

  std::size_t binary_count() const;
  binary binary_at(std::size_t index) const;

  /// Each gives nothing if the symbol has no property of that name and type.
  std::optional<std::int64_t> integer(const pi_image_symbol& symbol, std::string_view name) const;
  std::optional<std::string_view> string(const pi_image_symbol& symbol,
                                         std::string_view name) const;
  std::optional<std::string_view> bytes(const pi_image_symbol& symbol, std::string_view name) const;

private:
  template <class T>
  T element(pi_image_span array, std::size_t index) const;
  std::optional<std::string_view> property(const pi_image_symbol& symbol, std::string_view name,
                                           std::uint32_t type) const;

  std::string_view bytes_;
  pi_image_header header_{};
};

} // namespace sycl::detail
