#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/stream_writer.hpp>
#include <sycl/h_item.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

enum class stream_manipulator : int {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

inline constexpr auto flush = stream_manipulator::flush;
inline constexpr auto dec = stream_manipulator::dec;
inline constexpr auto hex = stream_manipulator::hex;
inline constexpr auto oct = stream_manipulator::oct;
inline constexpr auto noshowbase = stream_manipulator::noshowbase;
inline constexpr auto showbase = stream_manipulator::showbase;
inline constexpr auto noshowpos = stream_manipulator::noshowpos;
inline constexpr auto showpos = stream_manipulator::showpos;
inline constexpr auto endl = stream_manipulator::endl;
inline constexpr auto fixed = stream_manipulator::fixed;
inline constexpr auto scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat;
inline constexpr auto defaultfloat = stream_manipulator::defaultfloat;

namespace detail {

/// What `setw` and `setprecision` give.
struct format_setting {
  format_field field;
  std::int64_t value;
};

/// A manipulator becomes a temporary of this type, whose end is that of the statement.
class statement_manipulator {
public:
  statement_manipulator(stream_manipulator which) noexcept : which_(which) {}
  statement_manipulator(format_setting setting) noexcept : setting_(setting) {}
  statement_manipulator(const statement_manipulator&) = delete;
  statement_manipulator& operator=(const statement_manipulator&) = delete;
  ~statement_manipulator() { this_item_state().streams.format = before_; }

  void apply(const stream_writer& out) noexcept {
    using record = stream_record;
    before_ = this_item_state().streams.format;
    if (setting_.field.bits != 0) return change(setting_.field, setting_.value);
    switch (which_) {
    case endl:
      out.text("\n");
      [[fallthrough]];
    case flush:
      return out.set(&stream_state::is_unflushed, false);
    case showbase:
    case noshowbase:
      return out.set(&stream_state::shows_base, which_ == showbase);
    case showpos:
    case noshowpos:
      return out.set(&stream_state::shows_sign, which_ == showpos);
    case dec:
      return change(record::base, record::dec);
    case hex:
      return change(record::base, record::hex);
    case oct:
      return change(record::base, record::oct);
    case fixed:
      return change(record::notation, record::fixed);
    case scientific:
      return change(record::notation, record::scientific);
    case hexfloat:
      return change(record::notation, record::hexfloat);
    case defaultfloat:
      return change(record::notation, record::general);
    }
  }

private:
  void change(format_field field, std::int64_t value) const noexcept {
    const std::int64_t within = value < 0 ? 0 : value > field.max() ? field.max() : value;
    this_item_state().streams.format = field.set(before_, static_cast<std::uint32_t>(within));
  }

  stream_manipulator which_ = flush;
  format_setting setting_{};
  std::uint32_t before_ = 0;
};

} // namespace detail

constexpr detail::format_setting setprecision(int precision) noexcept {
  return {detail::stream_record::precision, std::int64_t{precision} + 1};
}
constexpr detail::format_setting setw(int width) noexcept {
  return {detail::stream_record::width, width};
}

/// It is valid only for the kernel of its command group.
class stream {
  template <class T>
  static constexpr bool is_scalar_v =
      std::is_arithmetic_v<T> || std::is_pointer_v<T> || std::is_same_v<T, half> ||
      std::is_same_v<T, std::byte> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);

public:
  stream(std::size_t total_size, std::size_t work_item_size, handler& cgh,
         const property_list& /*props*/ = {})
      : log_(detail::open_stream(cgh, total_size)), work_item_size_(work_item_size) {}

  std::size_t size() const noexcept { return log_.capacity; }
  std::size_t get_size() const { return size(); }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  std::size_t get_max_statement_size() const { return work_item_size_; }
  PISYCL_PROPERTY_INTERFACE

  friend std::size_t identity_of(const stream& os) noexcept { return os.log_.serial; }
  friend bool operator==(const stream& a, const stream& b) noexcept {
    return a.log_.serial == b.log_.serial;
  }
  friend bool operator!=(const stream& a, const stream& b) noexcept { return !(a == b); }

  // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the specification gives these types.
  friend const stream& operator<<(const stream& os, detail::statement_manipulator&& manipulator) {
    manipulator.apply(os.writer());
    return os;
  }
  friend const stream& operator<<(const stream& os, const char* text) {
    os.writer().text(text != nullptr ? text : "(null)", true);
    return os;
  }
  template <class T, std::enable_if_t<is_scalar_v<T> && !std::is_same_v<T, char*>, int> = 0>
  friend const stream& operator<<(const stream& os, T value) {
    os.writer().scalar(value);
    return os;
  }
  // NOLINTEND(bugprone-return-const-ref-from-parameter)
  template <class T, addrspace Space, access::decorated Decorated>
  friend const stream& operator<<(const stream& os, const multi_ptr<T, Space, Decorated>& pointer) {
    return os << static_cast<const void*>(pointer.get());
  }

  /// A vec, a swizzle or an marray.
  template <class Array, std::enable_if_t<detail::is_array_v<Array>, long> = 0>
  friend const stream& operator<<(const stream& os, const Array& array) {
    return os.list(array, Array::shape::size);
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const id<D>& index) {
    return os.then("{").list(index, D).then("}");
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const range<D>& extent) {
    return os << id<D>(extent);
  }
  template <int D, bool WithOffset>
  friend const stream& operator<<(const stream& os, const item<D, WithOffset>& it) {
    os.then("item(range: ", it.get_range()).then(", id: ", it.get_id());
    if constexpr (WithOffset) os.then(", offset: ", it.get_offset());
    return os.then(")");
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const nd_range<D>& space) {
    return os.then("nd_range(global_range: ", space.get_global_range())
        .then(", local_range: ", space.get_local_range())
        .then(", offset: ", space.get_offset())
        .then(")");
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const nd_item<D>& it) {
    return os.then("nd_item(global_id: ", it.get_global_id())
        .then(", local_id: ", it.get_local_id())
        .then(")");
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const group<D>& g) {
    return os.then("group(id: ", g.get_group_id())
        .then(", group_range: ", g.get_group_range())
        .then(", local_range: ", g.get_local_range())
        .then(")");
  }
  template <int D>
  friend const stream& operator<<(const stream& os, const h_item<D>& it) {
    return os.then("h_item(global: ", it.get_global())
        .then(", logical_local: ", it.get_logical_local())
        .then(", physical_local: ", it.get_physical_local())
        .then(")");
  }

private:
  /// No property applies to a stream.
  static property_list properties() { return {}; }
  detail::stream_writer writer() const noexcept { return detail::stream_writer(log_); }

  template <class... Values>
  const stream& then(const char* label, const Values&... values) const {
    writer().text(label);
    return (*this << ... << values);
  }
  template <class Array>
  const stream& list(const Array& array, int size) const {
    for (int i = 0; i < size; ++i) then(i > 0 ? ", " : "", array[i]);
    return *this;
  }

  detail::stream_log log_;
  std::size_t work_item_size_;
};

} // namespace sycl

template <>
struct std::hash<sycl::stream> : sycl::detail::identity_hash<sycl::stream> {};
