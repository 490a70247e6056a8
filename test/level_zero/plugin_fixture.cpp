#include "plugin_fixture.hpp"

#include "modules.hpp"

#include <support/process.hpp>

#include <dlfcn.h>

namespace {

template <class Function>
Function find(const std::string& library, const char* symbol) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  void* const found = handle ? dlsym(handle, symbol) : nullptr;
  if (!found) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function>(found);
}

} // namespace

#define FIND(library, symbol) find<decltype(&symbol)>(library, #symbol)

void plugin_fixture::SetUp() {
  const char* const driver = std::getenv("ZE_ENABLE_ALT_DRIVERS");
  ASSERT_TRUE(driver) << "run this under `on-backend level_zero-batched`";
  counter_ = FIND(driver, ze_test_driver_counter);
  reset_counters = FIND(driver, ze_test_driver_reset_counters);
  hold = FIND(driver, ze_test_driver_hold);
  pi_plugin plugin{PI_VERSION_MAJOR, PI_VERSION_MINOR, sizeof plugin.table};
  ASSERT_EQ(FIND(support::program_folder() / "../lib/libpi_level_zero.so", piPluginInit)(&plugin),
            PI_SUCCESS);
  pi = plugin.table;
}

void plugin_fixture::TearDown() {
  if (!pi.piTearDown) return;
  hold(0);
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  EXPECT_EQ(count("objects") + count("allocations"), 0) << "the context's release left some";
  CALL(piTearDown, nullptr);
}

void plugin_fixture::set(const variables& settings) {
  for (const auto& [suffix, value] : settings) {
    const std::string name = "SYCL_PI_LEVEL_ZERO_" + suffix;
    setenv(name.c_str(), value.c_str(), 1);
    cleanups_.emplace_back([name] { unsetenv(name.c_str()); });
  }
}

void plugin_fixture::without(const char* capabilities) {
  setenv("ZE_TEST_DRIVER_WITHOUT", capabilities, 1);
  cleanups_.emplace_back([] { unsetenv("ZE_TEST_DRIVER_WITHOUT"); });
}

void plugin_fixture::start(const variables& settings, std::uint32_t device_count) {
  set(settings);
  pi_platform platform = nullptr;
  CALL(piPlatformsGet, 1, &platform, nullptr);
  CALL(piDevicesGet, platform, 2, devices, nullptr);
  CALL(piContextCreate, device_count, devices, &context);
  cleanups_.emplace_back([this] { CALL(piContextRelease, context); });
  queue = make_queue(devices[0]);
  reset_counters();
}

void plugin_fixture::check(pi_result result, const char* entry) const {
  if (result != PI_SUCCESS) throw std::runtime_error(std::string(entry) + ": " + last_error());
}

std::string plugin_fixture::last_error() const {
  const char* message = "";
  std::int32_t code = 0;
  pi.piPluginGetLastError(&message, &code);
  return message;
}

std::int64_t plugin_fixture::count(const char* counter) const {
  const std::int64_t value = counter_(counter);
  EXPECT_GE(value, 0) << "the driver has no counter " << counter;
  return value;
}

pi_queue plugin_fixture::make_queue(pi_device device, pi_queue_flags flags) {
  pi_queue made = nullptr;
  CALL(piQueueCreate, context, device, flags, &made);
  cleanups_.emplace_back([this, made] { CALL(piQueueRelease, made); });
  return made;
}

std::uint32_t* plugin_fixture::allocate(std::size_t words, pi_device device) {
  void* memory = nullptr;
  CALL(piextUSMDeviceAlloc, context, device ? device : devices[0], 4 * words, 0, &memory);
  return static_cast<std::uint32_t*>(memory);
}

std::vector<std::uint32_t> plugin_fixture::read(const std::uint32_t* memory, std::size_t words) {
  std::vector<std::uint32_t> values(words);
  CALL(piextUSMEnqueueMemcpy, queue, values.data(), memory, 4 * words, 0, nullptr, nullptr);
  CALL(piQueueFinish, queue);
  return values;
}

void plugin_fixture::fill_each(std::uint32_t* memory, std::uint32_t words, pi_event* last) {
  for (std::uint32_t i = 0; i < words; ++i)
    CALL(piextUSMEnqueueFill, queue, memory + i, &i, 4, 1, 0, nullptr,
         i + 1 == words ? last : nullptr);
  if (last) own(*last);
}

void plugin_fixture::launch_store(pi_queue on, std::uint32_t* out, std::uint32_t value) {
  const std::string binary = spirv_module("kernels");
  pi_program program = nullptr;
  pi_kernel kernel = nullptr;
  CALL(piProgramCreateWithBinary, context, devices[0], binary.data(), binary.size(), &program);
  CALL(piKernelCreate, program, "store", &kernel);
  const std::uint32_t offset = 0;
  const pi_bytes arguments[] = {{&out, sizeof out}, {&value, 4}, {&offset, 4}};
  const pi_argument_kind kinds[] = {PI_ARGUMENT_POINTER, PI_ARGUMENT_VALUE, PI_ARGUMENT_LOCAL};
  const pi_launch launch{{64, 1, 1}, {}, 3, arguments, 16, kinds};
  CALL(piEnqueueKernelLaunch, on, kernel, &launch, 0, nullptr, nullptr);
  CALL(piKernelRelease, kernel);
  CALL(piProgramRelease, program);
}

pi_event plugin_fixture::own(pi_event event) {
  cleanups_.emplace_back([this, event] { CALL(piEventRelease, event); });
  return event;
}
