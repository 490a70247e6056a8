// The Level Zero loader, opened at run time so that the plugin loads without it.
#pragma once

#include "common/error.hpp"

#include <level_zero/ze_api.h>
#include <level_zero/zes_api.h>

#include <string>
#include <vector>

namespace pi::ze {

// clang-format off
#define PI_ZE_FUNCTIONS(X)                                                                         \
  X(zeInit) X(zeDriverGet) X(zeDriverGetApiVersion) X(zeDriverGetProperties)                       \
  X(zeDriverGetExtensionProperties) X(zeDeviceGet) X(zeDeviceGetSubDevices)                        \
  X(zeDeviceGetProperties) X(zeDeviceGetComputeProperties) X(zeDeviceGetModuleProperties)          \
  X(zeDeviceGetCommandQueueGroupProperties) X(zeDeviceGetMemoryProperties)                         \
  X(zeDeviceGetMemoryAccessProperties) X(zeDeviceGetCacheProperties) X(zeDeviceCanAccessPeer)      \
  X(zeDeviceGetGlobalTimestamps) X(zeDevicePciGetPropertiesExt)                                    \
  X(zesDeviceEnumMemoryModules) X(zesMemoryGetProperties) X(zesMemoryGetState)                     \
  X(zeContextCreate) X(zeContextDestroy) X(zeMemAllocHost) X(zeMemAllocDevice) X(zeMemAllocShared) \
  X(zeMemFree) X(zeMemGetAllocProperties) X(zeMemGetAddressRange)                                  \
  X(zeCommandQueueCreate) X(zeCommandQueueDestroy) X(zeCommandQueueExecuteCommandLists)            \
  X(zeCommandListCreate) X(zeCommandListCreateImmediate) X(zeCommandListDestroy)                   \
  X(zeCommandListClose) X(zeCommandListReset) X(zeCommandListAppendBarrier)                        \
  X(zeCommandListAppendMemoryCopy) X(zeCommandListAppendMemoryCopyRegion)                          \
  X(zeCommandListAppendMemoryFill) X(zeCommandListAppendMemoryPrefetch)                            \
  X(zeCommandListAppendMemAdvise) X(zeCommandListAppendLaunchKernel)                               \
  X(zeFenceCreate) X(zeFenceDestroy) X(zeFenceReset) X(zeFenceQueryStatus)                         \
  X(zeFenceHostSynchronize) X(zeEventPoolCreate) X(zeEventPoolDestroy) X(zeEventCreate)            \
  X(zeEventDestroy) X(zeEventHostReset) X(zeEventHostSignal) X(zeEventHostSynchronize)             \
  X(zeEventQueryStatus) X(zeEventQueryKernelTimestamp)                                             \
  X(zeModuleCreate) X(zeModuleDestroy) X(zeModuleDynamicLink) X(zeModuleGetProperties)             \
  X(zeModuleGetNativeBinary) X(zeModuleGetKernelNames) X(zeModuleBuildLogGetString)                \
  X(zeModuleBuildLogDestroy) X(zeKernelCreate) X(zeKernelDestroy) X(zeKernelGetProperties)         \
  X(zeKernelSetIndirectAccess) X(zeKernelSetGroupSize) X(zeKernelSetArgumentValue)
// clang-format on

struct functions {
#define PI_ZE_POINTER(name) decltype(&::name) name;
  PI_ZE_FUNCTIONS(PI_ZE_POINTER)
#undef PI_ZE_POINTER
};

/// Valid after `start_loader`.
extern constinit functions api;

/// Opens the loader and starts its drivers, or throws PI_ERROR_DEVICE_NOT_FOUND with the reason.
/// The library is never closed, since drivers keep threads and exit handlers. Gives whether this
/// loaded the validation layer.
bool start_loader();
/// From now on each call fails, and says that the program is exiting.
void stop_loader();

[[noreturn]] void fail(ze_result_t result, const std::string& action,
                       const std::string& details = {});

/// `action` completes "cannot ...".
inline void check(ze_result_t result, const char* action) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]]
    fail(result, action);
}

/// Takes the result of a query of an event or a fence.
inline bool is_ready(ze_result_t result) {
  if (result == ZE_RESULT_NOT_READY) return false;
  check(result, "query the device's progress");
  return true;
}

/// For a call that gives a count and then a list: `query(&count, items)`. Each starts as `blank`.
template <class Item, class Query>
std::vector<Item> list_of(const char* action, const Query& query, const Item& blank = {}) {
  std::uint32_t count = 0;
  check(query(&count, nullptr), action);
  std::vector<Item> items(count, blank);
  if (count != 0) check(query(&count, items.data()), action);
  items.resize(count);
  return items;
}

} // namespace pi::ze
