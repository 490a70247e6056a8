// The work-item's side of a stream.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/item_state.hpp>
#include <sycl/detail/stream_log.hpp>
#include <sycl/half.hpp>
#include <sycl/memory_model.hpp>

namespace sycl::detail {

class stream_writer {
  using record = stream_record;

public:
  explicit stream_writer(const stream_log& log) noexcept : log_(log) {}

  /// Sets or clears this stream's bit in a member of the item's state.
  void set(std::uint32_t stream_state::* bits, bool value) const noexcept {
    std::uint32_t& all = this_item_state().streams.*bits;
    all = value ? all | bit() : all & ~bit();
  }

  /// Text is padded only if `is_padded`, so that the punctuation within a value is not.
  void text(const char* characters, bool is_padded = false) const noexcept {
    std::uint32_t width = is_padded ? record::width.of(this_item_state().streams.format) : 0;
    // The first record takes all of the padding.
    for (std::size_t i = 0; width > 0 && characters[i] != 0; ++i) width -= i >= 8 ? 1 : 0;
    while (*characters != 0 || width > 0) {
      std::uint64_t packed = 0;
      std::uint32_t length = 0;
      for (; length < 8 && *characters != 0; ++length)
        packed |= std::uint64_t{static_cast<unsigned char>(*characters++)} << 8 * length;
      append(packed, record::precision.set(record::width.set(0, width), length));
      width = 0;
    }
  }

  template <class T>
  void scalar(T value) const noexcept {
    const std::uint32_t format = this_item_state().streams.format;
    if constexpr (std::is_same_v<T, bool>) {
      text(value ? "true" : "false", true);
    } else if constexpr (std::is_same_v<T, char>) {
      append(static_cast<unsigned char>(value), record::precision.set(format, 1));
    } else if constexpr (std::is_pointer_v<T>) {
      number(reinterpret_cast<std::uintptr_t>(value), record::pointer);
    } else if constexpr (std::is_enum_v<T>) {
      scalar(+static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (!std::is_integral_v<T>) {
      number(bits_of(static_cast<double>(value)), record::real);
    } else if (std::is_signed_v<T> && record::base.of(format) == record::dec) {
      number(static_cast<std::int64_t>(+value), record::signed_integer);
    } else {
      number(static_cast<std::make_unsigned_t<T>>(value), record::unsigned_integer);
    }
  }

private:
  std::uint32_t bit() const noexcept { return std::uint32_t{1} << log_.serial % 32; }
  std::uint32_t is_set(std::uint32_t bits) const noexcept { return (bits & bit()) != 0 ? 1 : 0; }

  void number(std::uint64_t value, record::kinds kind) const noexcept {
    const stream_state& state = this_item_state().streams;
    std::uint32_t format = record::kind.set(state.format, kind);
    format = record::shows_base.set(format, is_set(state.shows_base));
    append(value, record::shows_sign.set(format, is_set(state.shows_sign)));
  }

  void append(std::uint64_t value, std::uint32_t format) const noexcept {
    const std::size_t work_item =
        (__pisycl_global_id(2) * __pisycl_global_size(1) + __pisycl_global_id(1)) *
            __pisycl_global_size(0) +
        __pisycl_global_id(0);
    const record next{
        value, static_cast<std::uint32_t>(2 * work_item + this_item_state().streams.is_group),
        record::continues.set(format, is_set(this_item_state().streams.is_unflushed))};
    set(&stream_state::is_unflushed, true);
#ifdef __SYCL_DEVICE_ONLY__
    const std::uint64_t place =
        PISYCL_ATOMIC(fetch_add, memory_scope::device, &log_.records->value, 1, __ATOMIC_RELAXED);
    if (place < log_.capacity) log_.records[place + 1] = next;
#else
    print_at_once(next);
#endif
  }

  const stream_log& log_;
};

} // namespace sycl::detail
