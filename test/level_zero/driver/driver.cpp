// Initialization, the driver object and contexts.
#include "memory.hpp"
#include "opencl.hpp"

#include <cstring>

namespace ze_test {

namespace {

void* the_driver = nullptr;

ze_result_t init(ze_init_flags_t flags) {
  require_at_most(flags, 3);
  if (flags == ZE_INIT_FLAG_VPU_ONLY || !opencl().context) return ZE_RESULT_ERROR_UNINITIALIZED;
  if (!the_driver) {
    the_driver = publish(std::make_shared<driver>(), nullptr, nullptr);
    make_devices();
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_drivers(uint32_t* count, ze_driver_handle_t* drivers) {
  // The loader itself asks before zeInit, so that is no breach.
  if (!the_driver) return ZE_RESULT_ERROR_UNINITIALIZED;
  enumerate(count, drivers, 1,
            [](auto& out, size_t) { out = static_cast<ze_driver_handle_t>(the_driver); });
  return ZE_RESULT_SUCCESS;
}

void get_api_version(ze_driver_handle_t handle, ze_api_version_t* version) {
  get<driver>(handle);
  required(version) = ZE_API_VERSION_1_3;
}

void get_properties(ze_driver_handle_t handle, ze_driver_properties_t* properties) {
  get<driver>(handle);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  std::memcpy(out.uuid.id, "ze_test_driver", 15);
  out.driverVersion = 0x01030000 + (has("updates") ? 39395 : 24595); // As Intel's 26.31 and 22.43.
}

void get_extensions(ze_driver_handle_t handle, uint32_t* count,
                    ze_driver_extension_properties_t* extensions) {
  static constexpr ze_driver_extension_properties_t all[] = {
      {ZE_PCI_PROPERTIES_EXT_NAME, ZE_MAKE_VERSION(1, 0)},
      {ZE_FLOAT_ATOMICS_EXT_NAME, ZE_MAKE_VERSION(1, 0)}};
  get<driver>(handle);
  enumerate(count, extensions, std::size(all), [](auto& out, size_t i) { out = all[i]; });
}

ze_result_t get_extension_function(ze_driver_handle_t handle, const char* name, void** function) {
  get<driver>(handle);
  require_pointer(name);
  required(function) = nullptr;
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

void create_context_on(ze_driver_handle_t handle, const ze_context_desc_t* desc, uint32_t count,
                       ze_device_handle_t* devices, ze_context_handle_t* out) {
  get<driver>(handle);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC).flags, 1);
  const auto made = std::make_shared<context>();
  made->home = made.get();
  made->devices = {count, devices};
  publish(out, made, nullptr);
}

void create_context(ze_driver_handle_t handle, const ze_context_desc_t* desc,
                    ze_context_handle_t* out) {
  create_context_on(handle, desc, 0, nullptr, out);
}

void get_status(ze_context_handle_t handle) { get<context>(handle); }

template <bool Resident>
void set_residency(ze_context_handle_t handle, ze_device_handle_t device_handle, void* pointer,
                   size_t size) {
  const auto& owner = get<context>(handle);
  auto& memory = require_usm(accessed(owner, owner.member(device_handle), pointer, size));
  if (!Resident) require_idle(memory);
  memory.resident = Resident;
}

} // namespace

ZE_TABLE(ze, Global, ze_global_dditable_t) { ZE_SHARED(ze, Init, init); }

ZE_TABLE(ze, Driver, ze_driver_dditable_t) {
  ZE_SHARED(zeDriver, Get, get_drivers);
  ZE_SHARED(zeDriver, GetApiVersion, get_api_version);
  ZE_SHARED(zeDriver, GetProperties, get_properties);
  ZE_SHARED(zeDriver, GetExtensionProperties, get_extensions);
  ZE_SHARED(zeDriver, GetExtensionFunctionAddress, get_extension_function);
}

ZE_TABLE(ze, Context, ze_context_dditable_t) {
  ZE_SHARED(zeContext, Create, create_context);
  ZE_SHARED(zeContext, CreateEx, create_context_on);
  ZE_EXCLUSIVE(zeContext, Destroy, (destroy_handle<context, ze_context_handle_t>));
  ZE_SHARED(zeContext, GetStatus, get_status);
  ZE_SHARED(zeContext, MakeMemoryResident, set_residency<true>);
  ZE_SHARED(zeContext, EvictMemory, set_residency<false>);
}

} // namespace ze_test
