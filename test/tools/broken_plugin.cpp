// The CPU plugin with the one fault that the variable FAULT names.
#include <pi/pi.h>

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

pi_function_table cpu;
pi_queue released;

void break_commands(std::string_view fault, pi_function_table& table) {
  if (fault == "ignores waits")
    table.piEnqueueEventsWait = [](pi_queue queue, auto, auto, pi_event* event) {
      return cpu.piEnqueueEventsWait(queue, 0, nullptr, event);
    };
  if (fault == "fills too little")
    table.piextUSMEnqueueFill = [](pi_queue queue, void* to, const void* pattern, size_t size,
                                   size_t count, auto... ordering) {
      return cpu.piextUSMEnqueueFill(queue, to, pattern, size, count - count % 4, ordering...);
    };
  if (fault == "drops an axis")
    table.piEnqueueKernelLaunch = [](pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                     auto... ordering) {
      pi_launch flat = *launch;
      flat.global_size[2] = 1;
      return cpu.piEnqueueKernelLaunch(queue, kernel, &flat, ordering...);
    };
  if (fault == "hangs")
    table.piQueueFinish = [](pi_queue) -> pi_result {
      for (;;) pause();
    };
}

void break_objects(std::string_view fault, pi_function_table& table) {
  if (fault == "ends at the first release") {
    table.piQueueRelease = [](pi_queue queue) { return cpu.piQueueRelease(released = queue); };
    table.piEnqueueEventsWait = [](pi_queue queue, auto... ordering) {
      return queue == released ? PI_ERROR_INVALID_VALUE
                               : cpu.piEnqueueEventsWait(queue, ordering...);
    };
  }
  if (fault == "frees anything")
    table.piextUSMFree = [](auto... arguments) {
      cpu.piextUSMFree(arguments...);
      return PI_SUCCESS;
    };
  if (fault == "has no message")
    table.piPluginGetLastError = [](const char** message, auto) {
      *message = "";
      return PI_SUCCESS;
    };
  if (fault == "has no device")
    table.piDevicesGet = [](auto, auto, auto, std::uint32_t* count) {
      *count = 0;
      return PI_SUCCESS;
    };
  if (fault == "lacks a required entry") table.piQueueFinish = nullptr;
  if (fault == "lacks a promised entry") table.piextUSMHostAlloc = nullptr;
}

} // namespace

pi_result piPluginInit(pi_plugin* plugin) {
  void* const library = dlopen("libpi_native_cpu.so", RTLD_NOW);
  const char* const fault = std::getenv("FAULT");
  if (library == nullptr || fault == nullptr) return PI_ERROR_DEVICE_NOT_FOUND;
  const pi_result result =
      reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"))(plugin);
  cpu = plugin->table;
  break_commands(fault, plugin->table);
  break_objects(fault, plugin->table);
  return result;
}
