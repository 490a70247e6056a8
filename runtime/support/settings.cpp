#include "support/settings.hpp"

#include "support/error.hpp"

#include <cstdlib>
#include <limits>
#include <map>

namespace sycl::detail::settings {
namespace {

/// A set-user-ID program sees no settings, because several of them make it load code.
std::string_view value_of(const char* variable) {
  const char* value = secure_getenv(variable);
  return value ? trim(value) : std::string_view();
}

[[noreturn]] void reject(const char* variable, const char* accepted) {
  throw_error(errc::invalid, variable, ": '", value_of(variable), "' is not ", accepted);
}

/// Any number but 0 is on, as DPC++ has levels for some of these.
std::optional<bool> to_switch(std::string_view value) {
  if (const auto number = to_number(value)) return *number != 0;
  if (value == "on" || value == "true" || value == "yes") return true;
  if (value == "off" || value == "false" || value == "no") return false;
  return std::nullopt;
}

bool switch_of(const char* variable, bool fallback) {
  const auto value = to_lower(value_of(variable));
  if (value.empty()) return fallback;
  if (const auto is_on = to_switch(value)) return *is_on;
  reject(variable, "one of 0, 1, off, on, false, true, no and yes");
}

/// A shell leaves `~` alone in quotes, and so do the settings of editors and CI services.
std::string path_of(std::string_view typed) {
  const auto home = value_of("HOME");
  if (home.empty() || !(typed == "~" || typed.starts_with("~/"))) return std::string(typed);
  return concat(home, typed.substr(1));
}

} // namespace

device_selection devices() {
  if (const auto selector = value_of("ONEAPI_DEVICE_SELECTOR"); !selector.empty())
    return parse_device_selector(selector);
  if (const auto filter = value_of("SYCL_DEVICE_FILTER"); !filter.empty())
    return parse_device_filter(filter);
  return {};
}

std::vector<std::string> extra_plugins() {
  std::vector<std::string> paths;
  for (const auto path : split(value_of("PISYCL_PLUGINS"), ':'))
    if (!path.empty()) paths.push_back(path_of(path));
  return paths;
}

trace_levels trace() {
  const auto value = value_of("SYCL_PI_TRACE");
  if (value.empty()) return {};
  const auto mask = value == "-1" ? 3 : to_number(value);
  if (!mask) reject("SYCL_PI_TRACE", "0, 1 (discovery), 2 (calls), a sum of these, or -1 (all)");
  return {.discovery = (*mask & 1) != 0, .calls = (*mask & 2) != 0};
}

bool validate() { return switch_of("PISYCL_VALIDATE", false); }

optimizations optimize() {
  const auto value = to_lower(value_of("PISYCL_OPTIMIZE"));
  if (const auto is_on = to_switch(value)) return {*is_on, *is_on, *is_on};
  optimizations chosen;
  const std::map<std::string_view, bool*> words{{"specialize", &chosen.specializes},
                                                {"fuse", &chosen.fuses},
                                                {"replay", &chosen.replays},
                                                {"eager", &chosen.is_eager},
                                                {"report", &chosen.reports}};
  for (const auto word : split(value, ',')) {
    if (word.empty()) continue;
    if (!words.contains(word))
      throw_error(errc::invalid, "PISYCL_OPTIMIZE: '", word,
                  "' is not one of specialize, fuse, replay, eager and report, which commas "
                  "separate; on and off stand alone");
    *words.at(word) = true;
  }
  if (!chosen.specializes && !chosen.fuses && !chosen.replays)
    chosen.specializes = chosen.fuses = chosen.replays = true;
  return chosen;
}

std::string cache_directory() {
  if (!switch_of("SYCL_CACHE_PERSISTENT", true)) return {};
  if (const auto chosen = value_of("SYCL_CACHE_DIR"); !chosen.empty()) return path_of(chosen);
  // The XDG specification says to ignore a relative path.
  if (const auto xdg = value_of("XDG_CACHE_HOME"); xdg.starts_with('/'))
    return concat(xdg, "/pisycl");
  if (const auto home = value_of("HOME"); home.starts_with('/'))
    return concat(home, "/.cache/pisycl");
  return {};
}

std::uint64_t cache_max_size() {
  constexpr std::uint64_t default_megabytes = 1024;
  const auto value = value_of("SYCL_CACHE_MAX_SIZE");
  const auto megabytes = value.empty() ? default_megabytes : to_number(value);
  if (!megabytes || *megabytes > std::numeric_limits<std::uint64_t>::max() >> 20)
    reject("SYCL_CACHE_MAX_SIZE", "a whole number of megabytes, or 0 for no limit");
  return *megabytes << 20;
}

bool cache_trace() { return switch_of("SYCL_CACHE_TRACE", false); }

bool dump_images() { return switch_of("SYCL_DUMP_IMAGES", false); }

std::string compile_options() { return std::string(value_of("SYCL_PROGRAM_COMPILE_OPTIONS")); }

} // namespace sycl::detail::settings
