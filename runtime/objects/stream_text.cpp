#include "objects/stream_text.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <vector>

namespace sycl::detail {
namespace {

using record = stream_record;

/// The longest is a `double` in fixed notation at the greatest precision.
constexpr std::size_t max_length = 320 + record::precision.max();

char* put(char* out, std::string_view text) { return out + text.copy(out, text.size()); }

char* put_integer(char* out, char* end, const record& next) {
  if (record::kind.of(next.format) == record::signed_integer) {
    const auto value = static_cast<std::int64_t>(next.value);
    if (value > 0 && record::shows_sign.of(next.format) != 0) *out++ = '+';
    return std::to_chars(out, end, value).ptr;
  }
  const bool is_pointer = record::kind.of(next.format) == record::pointer;
  const std::uint32_t base = is_pointer ? record::hex : record::base.of(next.format);
  if (is_pointer || (record::shows_base.of(next.format) != 0 && next.value != 0))
    out = put(out, base == record::hex ? "0x" : base == record::oct ? "0" : "");
  if (base == record::dec && next.value > 0 && record::shows_sign.of(next.format) != 0)
    *out++ = '+';
  return std::to_chars(out, end, next.value,
                       base == record::hex   ? 16
                       : base == record::oct ? 8
                                             : 10)
      .ptr;
}

char* put_real(char* out, char* end, const record& next) {
  const auto value = std::bit_cast<double>(next.value);
  if (std::signbit(value) && !std::isnan(value)) *out++ = '-';
  if (value > 0 && record::shows_sign.of(next.format) != 0) *out++ = '+';
  const std::uint32_t notation = record::notation.of(next.format);
  if (notation == record::hexfloat) {
    out = put(out, std::isfinite(value) ? "0x" : "");
    return std::to_chars(out, end, std::fabs(value), std::chars_format::hex).ptr;
  }
  constexpr std::chars_format formats[] = {std::chars_format::general, std::chars_format::fixed,
                                           std::chars_format::scientific};
  const int precision = static_cast<int>(record::precision.of(next.format));
  return std::to_chars(out, end, std::fabs(value), formats[notation],
                       precision == 0 ? 6 : precision - 1)
      .ptr;
}

void append(std::string& text, const record& next) {
  char first[max_length];
  char* last = nullptr;
  switch (record::kind.of(next.format)) {
  case record::text:
    last =
        put(first, {reinterpret_cast<const char*>(&next.value),
                    std::min<std::size_t>(record::precision.of(next.format), sizeof next.value)});
    break;
  case record::real:
    last = put_real(first, std::end(first), next);
    break;
  default:
    last = put_integer(first, std::end(first), next);
  }
  const auto width = static_cast<std::ptrdiff_t>(record::width.of(next.format));
  if (width > last - first) text.append(width - (last - first), ' ');
  text.append(first, last - first);
}

} // namespace

std::string text_of(std::span<const stream_record> records) {
  // Links each record to the work-item's next, unless a flush came between. 0 ends a chain.
  std::vector<std::size_t> next(records.size()), starts;
  std::unordered_map<std::uint32_t, std::size_t> latest;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto [place, is_first] = latest.try_emplace(records[i].work_item, i);
    if (is_first || record::continues.of(records[i].format) == 0)
      starts.push_back(i);
    else
      next[place->second] = i;
    place->second = i;
  }

  std::string text;
  for (std::size_t i : starts) {
    do append(text, records[i]);
    while ((i = next[i]) != 0);
  }
  return text;
}

} // namespace sycl::detail
