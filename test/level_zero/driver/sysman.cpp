// The state of device memory. A device is its own one memory module, and has that handle too.
#include "object.hpp"

#include <level_zero/zes_ddi.h>

namespace ze_test {
namespace {

ze_result_t list_memory(zes_device_handle_t handle, uint32_t* count, zes_mem_handle_t* modules) {
  get<device>(handle);
  if (setting("ZES_ENABLE_SYSMAN", 0) == 0) return ZE_RESULT_ERROR_UNINITIALIZED;
  enumerate(count, modules, 1,
            [&](auto& out, size_t) { out = reinterpret_cast<zes_mem_handle_t>(handle); });
  return ZE_RESULT_SUCCESS;
}

void get_properties(zes_mem_handle_t handle, zes_mem_properties_t* properties) {
  get<device>(handle);
  auto& out = cleared(properties, ZES_STRUCTURE_TYPE_MEM_PROPERTIES);
  out.type = ZES_MEM_TYPE_DDR;
  out.location = ZES_MEM_LOC_DEVICE;
  out.physicalSize = device::memory_size;
  out.busWidth = out.numChannels = -1;
}

void get_state(zes_mem_handle_t handle, zes_mem_state_t* state) {
  const auto& self = get<device>(handle);
  auto& out = cleared(state, ZES_STRUCTURE_TYPE_MEM_STATE);
  out.health = ZES_MEM_HEALTH_OK;
  out.size = device::memory_size;
  out.free = device::memory_size - self.root->allocated;
}

} // namespace

ZE_TABLE(zes, Device, zes_device_dditable_t) {
  ZE_SHARED(zesDevice, EnumMemoryModules, list_memory);
}

ZE_TABLE(zes, Memory, zes_memory_dditable_t) {
  ZE_SHARED(zesMemory, GetProperties, get_properties);
  ZE_SHARED(zesMemory, GetState, get_state);
}

} // namespace ze_test
