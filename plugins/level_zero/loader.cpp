#include "level_zero/loader.hpp"

#include <dlfcn.h>

#include <cstdio>

namespace pi::ze {

constinit functions api{};

namespace {

constinit bool has_shut_down = false;

struct known_result {
  ze_result_t native;
  const char* name;
  pi_result result;
};

#define PI_ZE_RESULT(native, result) {ZE_RESULT_ERROR_##native, #native, PI_ERROR_##result}
constexpr known_result known_results[] = {
    PI_ZE_RESULT(DEVICE_LOST, EXECUTION_FAILED),
    PI_ZE_RESULT(DEVICE_REQUIRES_RESET, EXECUTION_FAILED),
    PI_ZE_RESULT(OUT_OF_HOST_MEMORY, OUT_OF_HOST_MEMORY),
    PI_ZE_RESULT(OUT_OF_DEVICE_MEMORY, OUT_OF_DEVICE_MEMORY),
    PI_ZE_RESULT(MODULE_BUILD_FAILURE, INVALID_BINARY),
    PI_ZE_RESULT(MODULE_LINK_FAILURE, INVALID_BINARY),
    PI_ZE_RESULT(INVALID_NATIVE_BINARY, INVALID_BINARY),
    PI_ZE_RESULT(INVALID_MODULE_UNLINKED, INVALID_BINARY),
    PI_ZE_RESULT(INVALID_KERNEL_NAME, INVALID_KERNEL_NAME),
    PI_ZE_RESULT(INVALID_GROUP_SIZE_DIMENSION, INVALID_WORK_GROUP_SIZE),
    PI_ZE_RESULT(INVALID_GLOBAL_WIDTH_DIMENSION, INVALID_GLOBAL_WORK_SIZE),
    PI_ZE_RESULT(INVALID_KERNEL_ARGUMENT_INDEX, INVALID_KERNEL_ARGS),
    PI_ZE_RESULT(INVALID_KERNEL_ARGUMENT_SIZE, INVALID_KERNEL_ARGS),
    PI_ZE_RESULT(UNSUPPORTED_FEATURE, UNSUPPORTED),
    PI_ZE_RESULT(UNSUPPORTED_VERSION, UNSUPPORTED),
    PI_ZE_RESULT(UNINITIALIZED, INVALID_OPERATION),
    PI_ZE_RESULT(HANDLE_OBJECT_IN_USE, INVALID_OPERATION),
    PI_ZE_RESULT(INVALID_COMMAND_LIST_TYPE, INVALID_OPERATION),
    PI_ZE_RESULT(INSUFFICIENT_PERMISSIONS, INVALID_OPERATION),
    PI_ZE_RESULT(INVALID_ARGUMENT, INVALID_VALUE),
    PI_ZE_RESULT(INVALID_NULL_HANDLE, INVALID_VALUE),
    PI_ZE_RESULT(INVALID_NULL_POINTER, INVALID_VALUE),
    PI_ZE_RESULT(INVALID_SIZE, INVALID_VALUE),
    PI_ZE_RESULT(UNSUPPORTED_SIZE, INVALID_VALUE),
    PI_ZE_RESULT(INVALID_ENUMERATION, INVALID_VALUE),
    PI_ZE_RESULT(INVALID_SYNCHRONIZATION_OBJECT, INVALID_VALUE),
    PI_ZE_RESULT(OVERLAPPING_REGIONS, INVALID_VALUE),
    PI_ZE_RESULT(UNKNOWN, UNKNOWN)};

std::pair<pi_result, std::string> translate(ze_result_t result) {
  if (has_shut_down)
    return {PI_ERROR_INVALID_OPERATION,
            "the program is exiting, and Level Zero has already shut down"};
  for (const known_result& each : known_results)
    if (each.native == result) return {each.result, std::string("ZE_RESULT_ERROR_") + each.name};
  char text[32];
  std::snprintf(text, sizeof text, "Level Zero error %#x", static_cast<unsigned>(result));
  return {PI_ERROR_UNKNOWN, text};
}

bool has_validation_layer() {
  void* const layer = dlopen("libze_validation_layer.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (layer) dlclose(layer);
  return layer != nullptr;
}

void open_library() {
  void* const library = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    throw error(PI_ERROR_DEVICE_NOT_FOUND,
                std::string("there is no Level Zero loader: ") + dlerror());
  const auto require = [&]<class Pointer>(Pointer& slot, const char* symbol) {
    slot = reinterpret_cast<Pointer>(dlsym(library, symbol));
    if (!slot)
      throw error(PI_ERROR_DEVICE_NOT_FOUND,
                  std::string("the Level Zero loader is too old: it has no ") + symbol);
  };
#define PI_ZE_REQUIRE(name) require(api.name, #name);
  PI_ZE_FUNCTIONS(PI_ZE_REQUIRE)
}

} // namespace

bool start_loader() {
  const bool had_layer = has_validation_layer();
  open_library();
  has_shut_down = false;
  if (const ze_result_t result = api.zeInit(0); result != ZE_RESULT_SUCCESS)
    throw error(PI_ERROR_DEVICE_NOT_FOUND,
                "no Level Zero driver has a device: zeInit gives " + translate(result).second,
                result);
  return !had_layer && has_validation_layer();
}

void stop_loader() {
  has_shut_down = true;
#define PI_ZE_REFUSE(name) api.name = [](auto...) { return ZE_RESULT_ERROR_UNINITIALIZED; };
  PI_ZE_FUNCTIONS(PI_ZE_REFUSE)
}

void fail(ze_result_t result, const std::string& action, const std::string& details) {
  const auto [kind, cause] = translate(result);
  throw error(kind, "cannot " + action + ": " + cause + (details.empty() ? "" : '\n' + details),
              result);
}

} // namespace pi::ze
