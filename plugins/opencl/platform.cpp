#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "opencl/queue.hpp"

#include <cstdlib>

using namespace pi::opencl;

namespace {

constinit std::mutex platforms_mutex;
constinit std::list<pi_platform_t>* all_platforms = nullptr;

template <class Object>
std::vector<Object*> handles_of(std::list<Object>& objects) {
  std::vector<Object*> handles;
  for (Object& each : objects) handles.push_back(&each);
  return handles;
}

std::list<pi_platform_t> find_platforms() {
  open_library();
  cl_uint count = 0;
  if (api.clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
    throw pi::error(PI_ERROR_DEVICE_NOT_FOUND, "no OpenCL driver is installed");
  std::vector<cl_platform_id> ids(count);
  check(api.clGetPlatformIDs(count, ids.data(), nullptr), "list the platforms");
  std::list<pi_platform_t> found;
  for (const cl_platform_id id : ids)
    if (found.emplace_back(id).devices.empty()) found.pop_back();
  if (found.empty()) throw pi::error(PI_ERROR_DEVICE_NOT_FOUND, "no OpenCL driver has a device");
  return found;
}

} // namespace

void pi::opencl::end_before_drivers() {
  const auto end = [] {
    if (!has_ended) pi_queue_t::finish_all();
    has_ended = true;
  };
  if (std::atexit(end) != 0) throw std::bad_alloc();
}

pi_platform_t::pi_platform_t(cl_platform_id id) : id(id) {
  const auto lookup = [&]<class Pointer>(Pointer& slot, const char* name) {
    slot = reinterpret_cast<Pointer>(api.clGetExtensionFunctionAddressForPlatform(id, name));
    return slot != nullptr;
  };
#define PI_OPENCL_LOOK_UP(name) has_usm = has_usm && lookup(usm.name, #name);
  PI_OPENCL_USM_FUNCTIONS(PI_OPENCL_LOOK_UP)
  lookup(usm.clEnqueueMigrateMemINTEL, "clEnqueueMigrateMemINTEL");

  // A driver that fails here costs only its own devices.
  cl_uint count = 0;
  if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return;
  std::vector<cl_device_id> ids(count);
  if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) return;
  for (const cl_device_id each : ids) devices.emplace_back(*this, device_ref(each));
}

pi_device pi_platform_t::find(cl_device_id wanted) {
  for (pi_device_t& root : devices)
    if (const pi_device found = root.find(wanted)) return found;
  return nullptr;
}

void pi::entry::piPlatformsGet(uint32_t capacity, pi_platform* platforms, uint32_t* count) {
  const std::lock_guard lock(platforms_mutex);
  if (!all_platforms) {
    all_platforms = new std::list(find_platforms());
    end_before_drivers();
  }
  give_list<pi_platform>(handles_of(*all_platforms), capacity, platforms, count);
}

void pi::entry::piPlatformGetInfo(pi_platform platform, pi_platform_info name, size_t size,
                                  void* value, size_t* size_ret) {
  constexpr cl_platform_info queries[] = {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION,
                                          CL_PLATFORM_EXTENSIONS};
  if (name >= std::size(queries)) info_result::unknown(name);
  info_result{size, value, size_ret}(platform->text(queries[name]));
}

void pi::entry::piDevicesGet(pi_platform platform, uint32_t capacity, pi_device* devices,
                             uint32_t* count) {
  give_list<pi_device>(handles_of(platform->devices), capacity, devices, count);
}

void pi::entry::piTearDown(void* /*reserved*/) {
  const std::lock_guard lock(platforms_mutex);
  if (!has_ended) pi_queue_t::finish_all();
  delete std::exchange(all_platforms, nullptr);
}
