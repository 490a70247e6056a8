#include "gpu/platform.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"

#include <cstdlib>
#include <utility>

namespace {

constinit std::mutex platform_mutex;
constinit pi_platform the_platform = nullptr;

void finish_all_devices() {
  const std::lock_guard lock(platform_mutex);
  if (!the_platform) return;
  for (const pi_device_t& device : the_platform->devices) device.shared.finish();
}

} // namespace

void pi::entry::piPlatformsGet(uint32_t capacity, pi_platform* platforms, uint32_t* count) {
  const std::lock_guard lock(platform_mutex);
  if (!the_platform) {
    the_platform = new pi_platform_t;
    // The driver has just registered the handler that shuts it down, so this one runs before it.
    if (std::atexit(finish_all_devices) != 0) throw std::bad_alloc();
  }
  give_list<pi_platform>({&the_platform, 1}, capacity, platforms, count);
}

void pi::entry::piPlatformGetInfo(pi_platform platform, pi_platform_info name, size_t size,
                                  void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  switch (name) {
  case PI_PLATFORM_INFO_NAME:
    return answer(platform->properties.name);
  case PI_PLATFORM_INFO_VENDOR:
    return answer(platform->properties.vendor);
  case PI_PLATFORM_INFO_VERSION:
    return answer(platform->properties.version);
  default:
    info_result::unknown(name);
  }
}

void pi::entry::piDevicesGet(pi_platform platform, uint32_t capacity, pi_device* devices,
                             uint32_t* count) {
  give_list<pi_device>(platform->handles, capacity, devices, count);
}

void pi::entry::piTearDown(void* /*reserved*/) {
  const std::lock_guard lock(platform_mutex);
  delete std::exchange(the_platform, nullptr);
}
