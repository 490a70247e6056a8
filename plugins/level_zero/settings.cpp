#include "level_zero/settings.hpp"

#include "common/error.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <span>
#include <vector>

namespace pi::ze {
namespace {

std::string_view trim(std::string_view text) {
  while (!text.empty() && std::isspace(static_cast<unsigned char>(text.front())))
    text.remove_prefix(1);
  while (!text.empty() && std::isspace(static_cast<unsigned char>(text.back())))
    text.remove_suffix(1);
  return text;
}

/// The trimmed parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != text.npos; text.remove_prefix(std::min(end + 1, text.size()))) {
    end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
  }
  return parts;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& each : lower) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  return lower;
}

/// One variable, which reports the parts that do not parse.
struct setting {
  [[noreturn]] void reject(std::string_view part) const {
    throw error(PI_ERROR_INVALID_VALUE, name + "=" + std::string(value) + ": '" +
                                            std::string(part) + "' is not valid; expected " +
                                            forms);
  }

  std::uint32_t number(std::string_view part, std::uint32_t most = UINT32_MAX) const {
    const auto parsed = digits(part);
    if (!parsed || *parsed > most) reject(part);
    return *parsed;
  }
  /// The whole value, or 0 if it is unset.
  std::uint32_t number(std::uint32_t most = UINT32_MAX) const {
    return value.empty() ? 0 : number(value, most);
  }

  /// Nothing for an empty part.
  std::optional<std::size_t> size(std::string_view part) const {
    if (part.empty()) return std::nullopt;
    const std::size_t unit = std::string_view("kmg").find(to_lower(part).back());
    const int shift = unit == part.npos ? 0 : 10 * static_cast<int>(unit + 1);
    const auto parsed = digits(trim(part.substr(0, part.size() - (shift != 0 ? 1 : 0))));
    if (!parsed || *parsed > (std::uint64_t{1} << 60 >> shift)) reject(part);
    return *parsed << shift;
  }

  static std::optional<std::uint64_t> digits(std::string_view part) {
    std::uint64_t parsed = 0;
    const auto [end, failure] = std::from_chars(part.data(), part.data() + part.size(), parsed);
    return failure == std::errc() && end == std::to_address(part.end()) ? std::optional(parsed)
                                                                        : std::nullopt;
  }

  std::string name;
  std::string_view value;
  const char* forms;
};

void read_copy_engines(const setting& given, settings& all) {
  if (given.value.empty()) return;
  const auto bounds = split(given.value, ':');
  if (bounds.size() == 1) {
    if (given.number() == 0) all.end_copy_engine = 0;
    return;
  }
  all.first_copy_engine = given.number(bounds[0]);
  all.end_copy_engine = given.number(bounds[1]) + std::uint64_t{1};
  if (bounds.size() > 2 || all.first_copy_engine >= all.end_copy_engine) given.reject(given.value);
}

void read_pool(const setting& given, std::string_view term, settings& all) {
  constexpr std::array<std::string_view, 4> kinds{"host", "device", "shared", "read_only_shared"};
  std::span<settings::pool> chosen = all.pools;
  const auto halves = split(term, ':');
  if (halves.size() > 1) {
    const auto kind = std::ranges::find(kinds, to_lower(halves[0]));
    if (kind == kinds.end()) given.reject(halves[0]);
    chosen = chosen.subspan(kind - kinds.begin(), 1);
  }
  auto fields = split(halves.back(), ',');
  if (halves.size() > 2 || fields.size() > 3) given.reject(term);
  fields.resize(3);
  for (settings::pool& each : chosen) {
    if (const auto size = given.size(fields[0])) each.max_pooled_size = size;
    if (const auto count = given.size(fields[1])) each.capacity = count;
    if (const auto size = given.size(fields[2])) each.min_slab_size = size;
  }
}

void read_allocator(const setting& given, settings& all) {
  const auto terms = split(given.value, ';');
  // This term is about buffers, which are USM here and so are pooled like it.
  if (!terms[0].empty()) given.number(terms[0], 1);
  if (terms.size() > 1) all.max_pool_size = given.size(terms[1]);
  for (std::size_t i = 2; i < terms.size(); ++i) read_pool(given, terms[i], all);
}

} // namespace

settings settings::read(const std::function<const char*(const char*)>& variable) {
  const auto get = [&](const char* suffix, const char* forms) {
    const std::string name = std::string("SYCL_PI_LEVEL_ZERO_") + suffix;
    const char* const value = variable(name.c_str());
    return setting{name, trim(value ? value : ""), forms};
  };
  constexpr const char* batch_forms = "0 to adapt, or a number of commands";
  settings all;
  all.is_immediate = get("USE_IMMEDIATE_COMMANDLISTS", "0, 1 or 2").number(2) != 0;
  all.is_single_thread = get("SINGLE_THREAD_MODE", "0 or a positive number").number() != 0;
  all.batch_size = get("BATCH_SIZE", batch_forms).number();
  all.copy_batch_size = get("COPY_BATCH_SIZE", batch_forms).number();
  all.scope = static_cast<event_scope>(get("DEVICE_SCOPE_EVENTS", "0, 1 or 2").number(2));
  all.has_pool = get("DISABLE_USM_ALLOCATOR", "any text").value.empty();
  read_copy_engines(get("USE_COPY_ENGINE", "0, 1, or first:last with first <= last"), all);
  read_allocator(get("USM_ALLOCATOR",
                     "[0|1][;[MaxPoolSize][;[host|device|shared|read_only_shared:]"
                     "[MaxPoolableSize][,[Capacity][,SlabMinSize]]]...], with sizes such as 64K, "
                     "2M or 1G"),
                 all);
  return all;
}

} // namespace pi::ze
