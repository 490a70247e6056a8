#include "support/device_selection.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <set>

namespace sycl::detail {
namespace {

/// One of the three languages.
struct grammar {
  std::string_view name;
  errc code;
  std::string_view accelerator;
  std::string_view forms;

  [[noreturn]] void reject(std::string_view part, std::string_view fault) const {
    throw_error(code, name, ": '", part, "' ", fault, ". The form is ", forms);
  }

  std::optional<pi_device_type> type_of(std::string_view word) const {
    // SYCL 2020 has no host device, and the CPU device has taken its place.
    if (word == "cpu" || word == "host") return PI_DEVICE_TYPE_CPU;
    if (word == "gpu") return PI_DEVICE_TYPE_GPU;
    if (word == accelerator) return PI_DEVICE_TYPE_ACCELERATOR;
    return std::nullopt;
  }
};

constexpr grammar selector_grammar{
    "ONEAPI_DEVICE_SELECTOR", errc::invalid, "fpga",
    "[!]backend:device[,device...], with ';' between terms. A backend is * or a name such as "
    "native_cpu or cuda, and a device is *, cpu, gpu, fpga or a number, as in 'cuda:0' or '*:cpu'"};
constexpr grammar filter_grammar{
    "SYCL_DEVICE_FILTER", errc::invalid, "acc",
    "backend:type:number, each part optional, with ',' between terms. A type is *, cpu, gpu, acc "
    "or host, as in 'cuda:gpu:0' or 'cpu'"};
constexpr grammar string_grammar{
    "filter_selector", errc::runtime, "accelerator",
    "backend:type:number, each part optional, with ',' between terms. A type is cpu, gpu or "
    "accelerator, as in 'cuda:gpu:0' or 'cpu'"};

bool is_backend_name(std::string_view word) {
  return !word.empty() && !to_number(word.substr(0, 1)) &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

/// Also takes the spelling of DPC++'s enumerators, such as ext_oneapi_cuda.
std::string backend_of(std::string_view word) {
  constexpr std::string_view prefix = "ext_oneapi_";
  if (word.starts_with(prefix) && word != prefix) word.remove_prefix(prefix.size());
  return std::string(word == "*" ? "" : word);
}

/// `device` is such as "gpu", "0" or "0.*".
device_pattern parse_selector_device(std::string_view backend, std::string_view device) {
  const auto levels = split(device, '.');
  device_pattern pattern{backend_of(backend), selector_grammar.type_of(levels[0]),
                         to_number(levels[0])};
  if (!pattern.type && !pattern.number && levels[0] != "*")
    selector_grammar.reject(device, "is not a device");
  if (levels.size() > 3) selector_grammar.reject(device, "has over two levels of sub-device");
  for (const auto level : std::span(levels).subspan(1))
    if (!pattern.sub_path.emplace_back(to_number(level)) && level != "*")
      selector_grammar.reject(device, "is not a sub-device");
  return pattern;
}

device_pattern parse_triple(std::string_view term, const grammar& language) {
  const auto words = split(term, ':');
  device_pattern pattern;
  auto word = words.begin();
  // Each part takes the next word if that fits it.
  const auto take = [&](auto fits) {
    if (word != words.end() && (*word == "*" || fits(*word))) ++word;
  };
  take([&](std::string_view text) {
    if (language.type_of(text) || !is_backend_name(text)) return false;
    pattern.backend = backend_of(text);
    return true;
  });
  take([&](std::string_view text) { return (pattern.type = language.type_of(text)).has_value(); });
  take([&](std::string_view text) { return (pattern.number = to_number(text)).has_value(); });
  if (word != words.end())
    language.reject(term, word->empty()
                              ? "has an empty part"
                              : concat("has an unknown or misplaced part, '", *word, "'"));
  return pattern;
}

/// The terms of a list. A stray separator, as scripts leave at either end, adds none.
std::vector<std::string> terms_of(std::string_view text, char separator, const grammar& language) {
  const auto lower = to_lower(text);
  std::vector<std::string> terms;
  for (const auto term : split(lower, separator))
    if (!term.empty()) terms.emplace_back(term);
  if (terms.empty()) language.reject(text, "names no device");
  return terms;
}

void check_backend(const device_pattern& pattern, std::span<const std::string> further,
                   std::string_view origin, errc code) {
  std::set<std::string_view> names(std::begin(known_backends), std::end(known_backends));
  names.insert(further.begin(), further.end());
  if (pattern.backend.empty() || names.contains(pattern.backend)) return;
  std::string list;
  for (const auto name : names) list += concat(list.empty() ? "" : ", ", name);
  throw_error(code, origin, ": '", pattern.backend, "' is not a backend. The backends are ", list);
}

} // namespace

std::string device_label::text() const {
  std::string name = concat(backend, ':', number);
  for (const auto place : sub_path) name += concat('.', place);
  return name;
}

bool device_pattern::covers(const device_label& device) const {
  if (sub_path.size() > device.sub_path.size()) return false;
  for (std::size_t level = 0; level < sub_path.size(); ++level)
    if (sub_path[level] && sub_path[level] != device.sub_path[level]) return false;
  return matches_backend(device.backend) && type.value_or(device.type) == device.type &&
         number.value_or(device.number) == device.number;
}

bool device_selection::selects(const device_label& device) const {
  const auto covers = [&](const device_pattern& pattern) { return pattern.covers(device); };
  const auto names = [&](const device_pattern& pattern) {
    return pattern.sub_path.size() == device.sub_path.size() && covers(pattern);
  };
  return (accepted.empty() ? device.sub_path.empty() : std::ranges::any_of(accepted, names)) &&
         std::ranges::none_of(discarded, covers);
}

std::size_t device_selection::depth() const {
  std::size_t levels = 0;
  for (const auto& pattern : accepted) levels = std::max(levels, pattern.sub_path.size());
  return levels;
}

bool device_selection::may_select(std::string_view backend) const {
  // The types of these backends are known, which spares '*:cpu' the start of a GPU driver.
  std::vector types{PI_DEVICE_TYPE_CPU, PI_DEVICE_TYPE_GPU, PI_DEVICE_TYPE_ACCELERATOR};
  if (backend == "native_cpu") types = {PI_DEVICE_TYPE_CPU};
  if (backend == "cuda" || backend == "hip") types = {PI_DEVICE_TYPE_GPU};
  for (const auto& pattern : accepted.empty() ? std::vector<device_pattern>(1) : accepted) {
    // A number that no term names stands for all such.
    device_label likeliest{backend, {}, pattern.number.value_or(UINT64_MAX)};
    for (const auto place : pattern.sub_path)
      likeliest.sub_path.push_back(place.value_or(UINT64_MAX));
    for (const auto type : types) {
      likeliest.type = type;
      if (selects(likeliest)) return true;
    }
  }
  return false;
}

void device_selection::check_backends(std::span<const std::string> further) const {
  for (const auto* patterns : {&accepted, &discarded})
    for (const auto& pattern : *patterns) check_backend(pattern, further, origin, errc::invalid);
}

device_selection parse_device_selector(std::string_view text) {
  device_selection selection{concat(selector_grammar.name, '=', text)};
  for (const std::string_view term : terms_of(text, ';', selector_grammar)) {
    const bool discards = term.starts_with('!');
    const auto parts = split(term.substr(discards ? 1 : 0), ':');
    if (parts.size() != 2)
      selector_grammar.reject(term, "needs one ':', between its backend and its devices");
    if (parts[0] != "*" && !is_backend_name(parts[0]))
      selector_grammar.reject(term, "does not start with a backend");
    for (const auto device : split(parts[1], ',')) {
      if (device.empty()) selector_grammar.reject(term, "lacks a device");
      (discards ? selection.discarded : selection.accepted)
          .push_back(parse_selector_device(parts[0], device));
    }
  }
  return selection;
}

device_selection parse_device_filter(std::string_view text) {
  device_selection selection{concat(filter_grammar.name, '=', text)};
  for (const auto& term : terms_of(text, ',', filter_grammar))
    selection.accepted.push_back(parse_triple(term, filter_grammar));
  return selection;
}

std::vector<std::size_t> apply_filter_string(std::string_view text,
                                             std::span<const device_label> devices) {
  std::vector<std::string> backends;
  for (const auto& device : devices) backends.emplace_back(device.backend);
  std::set<std::size_t> picked;
  for (const auto& term : terms_of(text, ',', string_grammar)) {
    const auto pattern = parse_triple(term, string_grammar);
    check_backend(pattern, backends, string_grammar.name, string_grammar.code);
    const device_pattern any_number{pattern.backend, pattern.type};
    std::uint64_t matching = 0;
    for (std::size_t position = 0; position < devices.size(); ++position) {
      if (!any_number.covers(devices[position])) continue;
      if (pattern.number.value_or(matching) == matching) picked.insert(position);
      ++matching;
    }
  }
  return {picked.begin(), picked.end()};
}

} // namespace sycl::detail
