// The C edge: exceptions inside, results outside. It is compiled once for each plugin.
#include "common/entry_points.hpp"

#include <algorithm>
#include <cstring>

namespace {

template <auto Entry, class... Args>
pi_result guarded(Args... args) noexcept {
  try {
    Entry(args...);
    return PI_SUCCESS;
  } catch (...) {
    return pi::report_current_exception();
  }
}

template <auto Entry, class... Args>
void bind(pi_result (*&slot)(Args...), void (*defined)(Args...)) {
  slot = defined ? guarded<Entry, Args...> : nullptr;
}

} // namespace

pi_result piPluginInit(pi_plugin* plugin) {
  plugin->plugin_major = PI_VERSION_MAJOR;
  plugin->plugin_minor = PI_VERSION_MINOR;
  if (plugin->runtime_major != PI_VERSION_MAJOR) return PI_ERROR_INCOMPATIBLE_VERSION;
  plugin->backend = PI_PLUGIN_BACKEND;
  plugin->version = PI_PLUGIN_VERSION;

  pi_function_table table;
#define PI_ENTRY(name, need, ...) bind<pi::entry::name>(table.name, pi::entry::name);
#include <pi/entry_points.def>
  std::memcpy(&plugin->table, &table, std::min(plugin->table_size, sizeof table));
  return PI_SUCCESS;
}
