#include "fixture.hpp"

#include <fstream>
#include <sstream>
#include <thread>

void Driver::SetUp() {
  ze_test_driver_reset_counters();
  if (zeInit(ZE_INIT_FLAG_GPU_ONLY) != ZE_RESULT_SUCCESS)
    GTEST_SKIP() << "The test driver does not start. It needs the environment that CTest gives it, "
                    "a recent Level Zero loader and Intel's CPU OpenCL runtime.";
  uint32_t count = 1;
  ASSERT_EQ(zeDriverGet(&count, &driver), ZE_RESULT_SUCCESS);
  ASSERT_GT(ze_test_driver_counter("zeDriverGet"), 0) << "The loader has another driver";
  count = 2;
  OK(zeDeviceGet(driver, &count, devices));
  context = make_context();
  queue = make_queue();
  list = make_list();
}

void Driver::TearDown() {
  ze_test_driver_hold(0);
  if (queue) OK(zeCommandQueueSynchronize(queue, forever));
  for (; !cleanups_.empty(); cleanups_.pop_back()) OK(cleanups_.back()());
  EXPECT_EQ(ze_test_driver_counter("breaches"), expected_breaches_);
  EXPECT_EQ(ze_test_driver_counter("objects"), 0);
  EXPECT_EQ(ze_test_driver_counter("allocations"), 0);
}

std::string Driver::reported(const std::function<void()>& action) {
  testing::internal::CaptureStderr();
  action();
  const std::string line = testing::internal::GetCapturedStderr();
  EXPECT_THAT(line, testing::MatchesRegex("ZE_TEST_DRIVER: ze[A-Za-z]+: [^\n]+\n"));
  ++expected_breaches_;
  return line;
}

void Driver::await_call(const char* name) {
  while (ze_test_driver_counter(name) == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::string Driver::spirv(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(SPIRV_FOLDER "/" + name + ".spv").rdbuf();
  return bytes.str();
}

template <class Handle>
Handle Driver::keep(Handle handle, ze_result_t (*destroy)(Handle)) {
  cleanups_.emplace_back([=] { return destroy(handle); });
  return handle;
}

ze_context_handle_t Driver::make_context() {
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_context_handle_t made = nullptr;
  OK(zeContextCreate(driver, &desc, &made));
  return keep(made, zeContextDestroy);
}

ze_command_queue_handle_t Driver::make_queue(uint32_t group, int device) {
  const ze_command_queue_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, group};
  ze_command_queue_handle_t made = nullptr;
  OK(zeCommandQueueCreate(context, devices[device], &desc, &made));
  return keep(made, zeCommandQueueDestroy);
}

ze_command_list_handle_t Driver::make_list(uint32_t group) {
  const ze_command_list_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, group};
  ze_command_list_handle_t made = nullptr;
  OK(zeCommandListCreate(context, devices[0], &desc, &made));
  return keep(made, zeCommandListDestroy);
}

ze_command_list_handle_t Driver::make_immediate(ze_command_queue_mode_t mode) {
  const ze_command_queue_desc_t desc{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .mode = mode};
  ze_command_list_handle_t made = nullptr;
  OK(zeCommandListCreateImmediate(context, devices[0], &desc, &made));
  return keep(made, zeCommandListDestroy);
}

ze_fence_handle_t Driver::make_fence() {
  const ze_fence_desc_t desc{ZE_STRUCTURE_TYPE_FENCE_DESC};
  ze_fence_handle_t made = nullptr;
  OK(zeFenceCreate(queue, &desc, &made));
  return keep(made, zeFenceDestroy);
}

ze_event_handle_t Driver::make_event(ze_event_pool_flags_t flags) {
  const ze_event_pool_desc_t pool_desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, flags, 2};
  OK(zeEventPoolCreate(context, &pool_desc, 0, nullptr, &pool));
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC};
  ze_event_handle_t made = nullptr;
  OK(zeEventCreate(keep(pool, zeEventPoolDestroy), &desc, &made));
  return keep(made, zeEventDestroy);
}

uint32_t* Driver::make_words(size_t count) {
  const ze_host_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  void* made = nullptr;
  OK(zeMemAllocHost(context, &desc, count * 4, 0, &made));
  cleanups_.emplace_back([made, home = context] { return zeMemFree(home, made); });
  return static_cast<uint32_t*>(memset(made, 0, count * 4));
}

void* Driver::make_device_memory(size_t size, int device) {
  const ze_device_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* made = nullptr;
  OK(zeMemAllocDevice(context, &desc, size, 0, devices[device], &made));
  cleanups_.emplace_back([made, home = context] { return zeMemFree(home, made); });
  return made;
}

static ze_module_desc_t describe(const std::string& bytes, ze_module_format_t format) {
  return {ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, format, bytes.size(),
          reinterpret_cast<const uint8_t*>(bytes.data())};
}

ze_module_handle_t Driver::make_module(const std::string& bytes, ze_module_format_t format,
                                       const ze_module_constants_t* constants) {
  auto desc = describe(bytes, format);
  desc.pConstants = constants;
  ze_module_handle_t made = nullptr;
  OK(zeModuleCreate(context, devices[0], &desc, &made, nullptr));
  return keep(made, zeModuleDestroy);
}

ze_result_t Driver::try_module(const std::string& bytes, ze_module_format_t format) {
  const auto desc = describe(bytes, format);
  ze_module_handle_t made = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const auto result = zeModuleCreate(context, devices[0], &desc, &made, &log);
  size_t size = 0;
  OK(zeModuleBuildLogGetString(keep(log, zeModuleBuildLogDestroy), &size, nullptr));
  EXPECT_EQ(size > 1, result != ZE_RESULT_SUCCESS);
  if (made) keep(made, zeModuleDestroy);
  return result;
}

ze_kernel_handle_t Driver::make_kernel(ze_module_handle_t from, const char* name) {
  const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, name};
  ze_kernel_handle_t made = nullptr;
  OK(zeKernelCreate(from, &desc, &made));
  return keep(made, zeKernelDestroy);
}

ze_kernel_handle_t Driver::make_store(ze_module_handle_t from, uint32_t* out, uint32_t value) {
  const auto kernel = make_kernel(from, "store");
  OK(zeKernelSetArgumentValue(kernel, 0, sizeof out, &out));
  OK(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
  OK(zeKernelSetArgumentValue(kernel, 2, 64, nullptr));
  OK(zeKernelSetGroupSize(kernel, 4, 1, 1));
  return kernel;
}

ze_result_t Driver::launch(ze_kernel_handle_t kernel, ze_group_count_t groups) {
  return zeCommandListAppendLaunchKernel(list, kernel, &groups, nullptr, 0, nullptr);
}

ze_result_t Driver::fill(void* word, uint32_t value, ze_event_handle_t signal,
                         ze_event_handle_t wait) {
  return zeCommandListAppendMemoryFill(list, word, &value, 4, 4, signal, wait ? 1 : 0, &wait);
}

ze_result_t Driver::submit(ze_fence_handle_t fence) {
  OK(zeCommandListClose(list));
  return zeCommandQueueExecuteCommandLists(queue, 1, &list, fence);
}

void Driver::run() {
  OK(submit());
  OK(zeCommandQueueSynchronize(queue, forever));
  OK(zeCommandListReset(list));
}
