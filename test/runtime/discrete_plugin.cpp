// The backend "discrete": the CPU plugin, claiming that its memory is not the host's and is small.
// It fills new device memory with rubbish, and counts what it is asked to do.
#include "discrete_plugin.hpp"

#include <pi/pi.h>

#include <dlfcn.h>

#include <cstring>
#include <string>

extern "C" {
[[gnu::visibility("default")]] discrete_counters discrete_state;
}

namespace {

pi_function_table cpu;
/// The latest failure that was made up here. It is this thread's latest of all while the CPU
/// plugin's text stays as it was before.
thread_local const char* own_error = nullptr;
thread_local std::string cpu_error_before;

pi_result fail(pi_result result, const char* message) {
  const char* before = "";
  std::int32_t native_code = 0;
  cpu.piPluginGetLastError(&before, &native_code);
  cpu_error_before = before;
  own_error = message;
  return result;
}

void count_ordering(std::uint32_t wait_count, const pi_event* event) {
  discrete_state.waits += wait_count;
  if (event != nullptr) ++discrete_state.events;
}

void replace_memory_entries(pi_function_table& table) {
  table.piDeviceGetInfo = [](pi_device device, pi_device_info name, size_t size, void* value,
                             size_t* size_ret) {
    const pi_result result = cpu.piDeviceGetInfo(device, name, size, value, size_ret);
    if (name == PI_DEVICE_INFO_FEATURES && value != nullptr)
      *static_cast<std::uint64_t*>(value) &= ~std::uint64_t{PI_FEATURE_HOST_MEMORY};
    return result;
  };
  table.piextUSMDeviceAlloc = [](pi_context context, pi_device device, size_t size,
                                 size_t alignment, void** pointer) {
    if (size > discrete_counters::memory_size - discrete_state.allocated_bytes)
      return fail(PI_ERROR_OUT_OF_DEVICE_MEMORY, "the device is full");
    const pi_result result = cpu.piextUSMDeviceAlloc(context, device, size, alignment, pointer);
    if (result != PI_SUCCESS) return result;
    discrete_state.allocated_bytes += size;
    std::memset(*pointer, 0xcd, size);
    return result;
  };
  table.piextUSMFree = [](pi_context context, void* pointer) {
    pi_usm_allocation allocation{};
    cpu.piextUSMGetMemAllocInfo(context, pointer, &allocation);
    const pi_result result = cpu.piextUSMFree(context, pointer);
    if (result == PI_SUCCESS && allocation.kind == PI_USM_DEVICE)
      discrete_state.allocated_bytes -= allocation.size;
    return result;
  };
  table.piextUSMEnqueueMemcpy = [](pi_queue queue, void* to, const void* from, size_t size,
                                   auto... ordering) {
    if (discrete_state.refuses_copies) return fail(PI_ERROR_OUT_OF_RESOURCES, "no copies now");
    discrete_state.copied_bytes += size;
    return cpu.piextUSMEnqueueMemcpy(queue, to, from, size, ordering...);
  };
}

void replace_queue_entries(pi_function_table& table) {
  table.piQueueCreate = [](auto... arguments) {
    ++discrete_state.queues;
    return cpu.piQueueCreate(arguments...);
  };
  table.piQueueFinish = [](pi_queue queue) {
    const pi_result result = cpu.piQueueFinish(queue);
    if (!discrete_state.fails.exchange(false)) return result;
    return fail(PI_ERROR_EXECUTION_FAILED, "the device fell over");
  };
  table.piPluginGetLastError = [](const char** message, std::int32_t* native_code) {
    const pi_result result = cpu.piPluginGetLastError(message, native_code);
    if (own_error != nullptr && cpu_error_before == *message) *message = own_error;
    return result;
  };
  table.piEnqueueEventsWait = [](pi_queue queue, std::uint32_t count, const pi_event* waits,
                                 pi_event* event) {
    count_ordering(count, event);
    return cpu.piEnqueueEventsWait(queue, count, waits, event);
  };
  table.piEnqueueKernelLaunch = [](pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                   std::uint32_t count, const pi_event* waits, pi_event* event) {
    count_ordering(count, event);
    return cpu.piEnqueueKernelLaunch(queue, kernel, launch, count, waits, event);
  };
  table.piextEnqueueKernelSequence = [](pi_queue queue, std::uint32_t count,
                                        const pi_kernel* kernels, const pi_launch* launches) {
    if (discrete_state.refuses_sequences)
      return fail(PI_ERROR_OUT_OF_RESOURCES, "no sequences now");
    discrete_state.launches_in_sequences += count;
    pi_result result = PI_SUCCESS;
    for (std::uint32_t i = 0; i < count && result == PI_SUCCESS; ++i)
      result = cpu.piEnqueueKernelLaunch(queue, kernels[i], &launches[i], 0, nullptr, nullptr);
    return result;
  };
}

} // namespace

pi_result piPluginInit(pi_plugin* plugin) {
  void* const library = dlopen("libpi_native_cpu.so", RTLD_NOW);
  if (library == nullptr) return PI_ERROR_DEVICE_NOT_FOUND;
  const auto init = reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"));
  const pi_result result = init(plugin);
  cpu = plugin->table;
  plugin->backend = "discrete";
  replace_memory_entries(plugin->table);
  replace_queue_entries(plugin->table);
  return result;
}
