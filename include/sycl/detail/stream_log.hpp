// What a stream's kernel leaves for the host: values as they are, with how to format them. A kernel
// thus holds no code for formatting, and a work-item needs no buffer.
#pragma once

#include <sycl/detail/export.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl {

class handler;

namespace detail {

/// A field of `stream_record::format`.
struct format_field {
  int shift;
  int bits;

  constexpr std::uint32_t max() const { return (std::uint32_t{1} << bits) - 1; }
  constexpr std::uint32_t of(std::uint32_t format) const { return format >> shift & max(); }
  constexpr std::uint32_t set(std::uint32_t format, std::uint32_t value) const {
    return (format & ~(max() << shift)) | value << shift;
  }
};

struct alignas(16) stream_record {
  /// Text is up to 8 characters. A real number is a `double`.
  enum kinds : std::uint32_t { text, signed_integer, unsigned_integer, real, pointer };
  enum bases : std::uint32_t { dec, hex, oct };
  enum notations : std::uint32_t { general, fixed, scientific, hexfloat };

  static constexpr format_field kind{0, 3}, base{3, 2}, notation{5, 2};
  static constexpr format_field shows_base{7, 1}, shows_sign{8, 1};
  /// Whether it follows the work-item's last record with no flush between them.
  static constexpr format_field continues{9, 1};
  static constexpr format_field width{10, 11};
  /// For a real number, the precision plus 1, or 0 for the default. For text, its length.
  static constexpr format_field precision{21, 11};

  std::uint64_t value;
  /// Tells apart the work-items that run at one time.
  std::uint32_t work_item;
  std::uint32_t format;
};

/// Device memory that the command group owns. The `value` of the first record counts the others,
/// those that found no room included. Each stands for a character or more.
struct stream_log {
  stream_record* records;
  std::size_t capacity;
  /// Unique in the process.
  std::uint64_t serial;
};

PISYCL_EXPORT stream_log open_stream(handler& cgh, std::size_t capacity);
/// For a stream that is used on the host.
PISYCL_EXPORT void print_at_once(const stream_record& record);

} // namespace detail
} // namespace sycl
