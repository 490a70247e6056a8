#include "level_zero/platform.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "level_zero/context.hpp"

#include <unistd.h>

#include <cstdlib>

using namespace pi::ze;

namespace {

struct plugin_state {
  std::vector<std::unique_ptr<pi_platform_t>> platforms;
  std::vector<pi_platform> handles;
  /// A driver does not work in a forked child, and our threads are not there.
  pid_t process = getpid();
};

constinit std::mutex state_mutex;
constinit plugin_state* state = nullptr;

/// Ends the use of the driver. PI's objects stay, and calls that need the driver fail.
void shut_down(bool destroys_objects) {
  const std::lock_guard lock(state_mutex);
  if (!state || state->process != getpid()) return;
  for (const pi_platform platform : state->handles)
    platform->for_each_context([](pi_context_t& each) { each.streams.finish_all(); });
  if (destroys_objects) destroy_all_objects();
  stop_loader();
}

/// A library that was opened after the driver, and links to the runtime, makes the runtime end
/// after the driver. The plugin was opened before the driver, so it still ends before it.
[[gnu::destructor]] void shut_down_before_the_driver() { shut_down(true); }

/// The layer's static objects end before the program's older ones, which may still read USM.
void shut_down_before_the_layer() { shut_down(false); }

std::unique_ptr<plugin_state> discover() {
  if (start_loader() && std::atexit(shut_down_before_the_layer) != 0) throw std::bad_alloc();
  const settings chosen = settings::read(std::getenv);
  auto found = std::make_unique<plugin_state>();
  std::exception_ptr failure;
  for (const auto driver : list_of<ze_driver_handle_t>("list the drivers", api.zeDriverGet)) {
    try {
      auto platform = std::make_unique<pi_platform_t>(driver, chosen);
      if (platform->devices.handles.empty()) continue;
      found->handles.push_back(found->platforms.emplace_back(std::move(platform)).get());
    } catch (const pi::error&) {
      failure = std::current_exception(); // It costs only this driver's devices.
    }
  }
  if (found->handles.empty() && failure) std::rethrow_exception(failure);
  if (found->handles.empty())
    throw pi::error(PI_ERROR_DEVICE_NOT_FOUND, "no Level Zero driver has a device that computes");
  return found;
}

} // namespace

pi_platform_t::pi_platform_t(ze_driver_handle_t native, const pi::ze::settings& settings)
    : native(native), settings(settings) {
  constexpr const char* action = "query a driver";
  check(api.zeDriverGetApiVersion(native, &api_version), action);
  ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  check(api.zeDriverGetProperties(native, &properties), action);
  driver_number = properties.driverVersion;
  driver_version = std::to_string(driver_number >> 24) + '.' +
                   std::to_string(driver_number >> 16 & 0xff) + '.' +
                   std::to_string(driver_number & 0xffff);
  for (const auto& each : list_of<ze_driver_extension_properties_t>(
           action, std::bind_front(api.zeDriverGetExtensionProperties, native)))
    extensions.insert(each.name);
  devices.add(*this, nullptr,
              list_of<ze_device_handle_t>(action, std::bind_front(api.zeDeviceGet, native)));
}

pi_platform_t::~pi_platform_t() {
  while (!contexts_.empty()) delete *contexts_.begin();
}

void pi_platform_t::stop_batching() {
  std::call_once(batching_stopped_, [&] {
    may_batch_ = false;
    for_each_context([](pi_context_t& each) { each.streams.flush_all(); });
  });
}

void pi_platform_t::add(pi_context context) {
  const std::lock_guard lock(mutex_);
  contexts_.insert(context);
}

void pi_platform_t::remove(pi_context context) {
  const std::lock_guard lock(mutex_);
  contexts_.erase(context);
}

void pi_platform_t::for_each_context(const std::function<void(pi_context_t&)>& visit) {
  const std::lock_guard lock(mutex_);
  for (const pi_context each : contexts_) visit(*each);
}

void pi::entry::piPlatformsGet(uint32_t capacity, pi_platform* platforms, uint32_t* count) {
  const std::lock_guard lock(state_mutex);
  if (!state) state = discover().release();
  give_list<pi_platform>(state->handles, capacity, platforms, count);
}

void pi::entry::piPlatformGetInfo(pi_platform platform, pi_platform_info name, size_t size,
                                  void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  switch (name) {
  case PI_PLATFORM_INFO_NAME:
    return answer("Level Zero");
  case PI_PLATFORM_INFO_VENDOR:
    return answer(platform->devices.handles.front()->vendor());
  case PI_PLATFORM_INFO_VERSION:
    return answer(std::to_string(ZE_MAJOR_VERSION(platform->api_version)) + '.' +
                  std::to_string(ZE_MINOR_VERSION(platform->api_version)));
  case PI_PLATFORM_INFO_EXTENSIONS: {
    std::string names;
    for (const std::string& each : platform->extensions) names += (names.empty() ? "" : " ") + each;
    return answer(names);
  }
  default:
    info_result::unknown(name);
  }
}

void pi::entry::piDevicesGet(pi_platform platform, uint32_t capacity, pi_device* devices,
                             uint32_t* count) {
  give_list<pi_device>(platform->devices.handles, capacity, devices, count);
}

void pi::entry::piTearDown(void* /*reserved*/) {
  shut_down(true);
  const std::lock_guard lock(state_mutex);
  if (state && state->process == getpid()) delete std::exchange(state, nullptr);
}
