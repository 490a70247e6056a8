#include "mock_plugin.hpp"

#include "common/info.hpp"

#include <dlfcn.h>

namespace mock {
namespace {

backend* current = nullptr;
std::uintptr_t handle_count = 0;

template <class Handle>
Handle fresh_handle() {
  return reinterpret_cast<Handle>(++handle_count * 16);
}

template <class Argument>
void make_if_output(Argument) {}

template <class Object>
  requires(!std::is_const_v<Object>)
void make_if_output(Object** output) {
  if (output) *output = fresh_handle<Object*>();
}

template <class... Args>
pi_result dispatch(const char* name, const std::function<pi_result(Args...)>& handler,
                   Args... args) {
  if (current->records) current->calls.emplace_back(name);
  if (const auto failure = current->failures.find(name); failure != current->failures.end()) {
    current->last_error = failure->second.message;
    return failure->second.result;
  }
  if (handler) return handler(args...);
  (make_if_output(args), ...);
  return PI_SUCCESS;
}

} // namespace

backend::backend() {
  current = this;
  on.piPluginGetLastError = [this](const char** message, std::int32_t* native_code) {
    *message = last_error.c_str();
    *native_code = 0;
    return PI_SUCCESS;
  };
  on.piPlatformsGet = [this](std::uint32_t capacity, pi_platform* platforms, std::uint32_t* count) {
    pi::give_list(std::vector{reinterpret_cast<pi_platform>(this)}, capacity, platforms, count);
    return PI_SUCCESS;
  };
  on.piDevicesGet = [this](pi_platform, std::uint32_t capacity, pi_device* out,
                           std::uint32_t* count) {
    std::vector<pi_device> handles;
    for (auto& type : devices) handles.push_back(reinterpret_cast<pi_device>(&type));
    pi::give_list(handles, capacity, out, count);
    return PI_SUCCESS;
  };
  on.piDeviceGetInfo = [](pi_device device, pi_device_info query, auto... result) {
    const pi::info_result answer{result...};
    if (query == PI_DEVICE_INFO_TYPE)
      answer(*reinterpret_cast<pi_device_type*>(device));
    else if (query == PI_DEVICE_INFO_NAME)
      answer("Mock device");
    else
      answer(0);
    return PI_SUCCESS;
  };
}

backend::~backend() { current = nullptr; }

std::string backend::path() {
  Dl_info library;
  dladdr(&current, &library);
  return library.dli_fname;
}

} // namespace mock

pi_result piPluginInit(pi_plugin* plugin) {
  using mock::current;
  current->calls.emplace_back("piPluginInit");
  plugin->plugin_major = current->major_version;
  plugin->backend = current->name.c_str();
  plugin->version = "7.1";
#define PI_ENTRY(name, need, ...)                                                                  \
  if (!current->omitted.contains(#name))                                                           \
    plugin->table.name = [](auto... args) {                                                        \
      return mock::dispatch(#name, current->on.name, args...);                                     \
    };
#include <pi/entry_points.def>
  return PI_SUCCESS;
}
