// A plugin's life: opening, the version check, defaults, and teardown.
#include "plugin/layer_slots.hpp"
#include "plugin/plugin.hpp"
#include "support/error.hpp"
#include "trace/describe.hpp"
#include "validation/validator.hpp"

#include <pi/elf.h>

#include <cerrno>
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <memory>

namespace sycl::detail {
namespace {

void check_file(const std::string& path) {
  std::error_code status;
  const auto size = std::filesystem::file_size(path, status);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      status ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file)
    throw_error(errc::runtime, "cannot read the file: ",
                (status ? status : std::error_code(errno, std::generic_category())).message());
  char start[4096];
  if (!pi_elf_is_complete(start, std::fread(start, 1, sizeof start, file.get()), size))
    throw_error(errc::runtime, "the file is damaged, or is not a 64-bit shared library");
}

pi_plugin initialize(plugin::init_function init) {
  pi_plugin filled{PI_VERSION_MAJOR, PI_VERSION_MINOR, sizeof(pi_function_table)};
  const pi_result result = init(&filled);
  if (result != PI_SUCCESS && result != PI_ERROR_INCOMPATIBLE_VERSION)
    throw_error(errc::runtime, "piPluginInit failed with ", describe(result));
  if (result != PI_SUCCESS || filled.plugin_major != PI_VERSION_MAJOR)
    throw_error(errc::runtime, "the plugin is for PI version ", filled.plugin_major, '.',
                filled.plugin_minor, ", but this runtime has version ", PI_VERSION_MAJOR, '.',
                PI_VERSION_MINOR);
  if (!filled.backend || !*filled.backend)
    throw_error(errc::runtime, "the plugin names no backend");

  std::string lacking;
#define PISYCL_IS_REQUIRED true
#define PISYCL_IS_OPTIONAL false
#define PI_ENTRY(name, need, ...)                                                                  \
  if (PISYCL_IS_##need && !filled.table.name) lacking += " " #name;
#include <pi/entry_points.def>
  if (!lacking.empty()) throw_error(errc::runtime, "the plugin lacks required entries:", lacking);
  return filled;
}

template <pi_result Result, class... Args>
void make_fail(pi_result (*&entry)(Args...)) {
  entry = [](Args...) { return Result; };
}

/// A hint that a plugin does not take must still keep its place in the order of commands.
template <int Slot>
void default_hints_to_markers(pi_function_table& table) {
  if (!table.piextUSMEnqueuePrefetch)
    table.piextUSMEnqueuePrefetch = [](pi_queue queue, const void*, size_t, auto... ordering) {
      return layer_slots[Slot].below.piEnqueueEventsWait(queue, ordering...);
    };
  if (!table.piextUSMEnqueueMemAdvise)
    table.piextUSMEnqueueMemAdvise = [](pi_queue queue, const void*, size_t, int32_t,
                                        auto... ordering) {
      return layer_slots[Slot].below.piEnqueueEventsWait(queue, ordering...);
    };
}

} // namespace

plugin::plugin(const std::string& path, layers wanted) {
  check_file(path);
  // Given a bare name, dlopen would search other folders.
  std::unique_ptr<void, int (*)(void*)> library(
      dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL), dlclose);
  if (!library) throw_error(errc::runtime, dlerror());
  const auto init = reinterpret_cast<init_function>(dlsym(library.get(), "piPluginInit"));
  if (!init) throw_error(errc::runtime, "the library is not a plugin: it has no piPluginInit");
  start(init, wanted);
  library_ = library.release();
}

plugin::plugin(init_function init, layers wanted) { start(init, wanted); }

void plugin::start(init_function init, layers wanted) {
  const pi_plugin filled = initialize(init);
  backend_ = to_lower(filled.backend);
  version_ = filled.version ? filled.version : "unknown";
  table_ = filled.table;

  layer_slot_ = take_layer_slot();
  with_constant_slot(layer_slot_, [&]<int Slot>() { default_hints_to_markers<Slot>(table_); });
#define PI_ENTRY(name, need, ...)                                                                  \
  if (!table_.name) {                                                                              \
    make_fail<PI_ERROR_UNSUPPORTED>(table_.name);                                                  \
    unsupported_.emplace_back(#name);                                                              \
  }
#include <pi/entry_points.def>
  if (wanted.validate) validator_ = std::make_unique<validator>(backend_);
  layer_slots[layer_slot_] = {table_, wanted.trace, validator_.get()};
  if (wanted.trace || wanted.validate) table_ = layered_table(layer_slot_);
}

plugin::~plugin() { tear_down(); }

void plugin::keep_until_exit(pi_context context) const {
  if (validator_) validator_->keep_until_exit(context);
}

void plugin::tear_down() noexcept {
  if (is_torn_down()) return;
  table_.piTearDown(nullptr);
#define PI_ENTRY(name, need, ...) make_fail<PI_ERROR_INVALID_OPERATION>(table_.name);
#include <pi/entry_points.def>
  free_layer_slot(std::exchange(layer_slot_, -1));
  if (library_) dlclose(library_);
}

} // namespace sycl::detail
