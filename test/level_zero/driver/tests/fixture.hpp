#pragma once

#include "../ze_test_driver.h"

#include <gmock/gmock.h>
#include <level_zero/ze_api.h>

#include <functional>

#define OK(call) EXPECT_EQ(call, ZE_RESULT_SUCCESS)

/// The call fails, and the driver's line has `rule` in it.
#define BREACH(call, rule)                                                                         \
  EXPECT_THAT(reported([&] { EXPECT_NE(call, ZE_RESULT_SUCCESS); }), testing::HasSubstr(rule))

inline constexpr uint64_t forever = UINT64_MAX;
inline constexpr uint32_t compute = 0, copy_only = 1;

/// A context with an open list and a queue on the first device. What the helpers make is destroyed
/// after the test, which fails on any breach that `reported` did not take.
class Driver : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  std::string reported(const std::function<void()>& action);
  /// Returns once another thread has entered that call.
  static void await_call(const char* name);
  static std::string spirv(const std::string& name);

  ze_context_handle_t make_context();
  ze_command_queue_handle_t make_queue(uint32_t group = compute, int device = 0);
  ze_command_list_handle_t make_list(uint32_t group = compute);
  ze_command_list_handle_t make_immediate(ze_command_queue_mode_t mode);
  ze_fence_handle_t make_fence();
  ze_event_handle_t make_event(ze_event_pool_flags_t flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE);
  /// Zeroed host memory.
  uint32_t* make_words(size_t count);
  void* make_device_memory(size_t size, int device);
  ze_module_handle_t make_module(const std::string& bytes,
                                 ze_module_format_t format = ZE_MODULE_FORMAT_IL_SPIRV,
                                 const ze_module_constants_t* constants = nullptr);
  ze_kernel_handle_t make_kernel(ze_module_handle_t from, const char* name);
  /// The kernel `store`, ready to launch in groups of four.
  ze_kernel_handle_t make_store(ze_module_handle_t from, uint32_t* out, uint32_t value);

  ze_result_t try_module(const std::string& bytes, ze_module_format_t format);
  ze_result_t launch(ze_kernel_handle_t kernel, ze_group_count_t groups = {1, 1, 1});
  ze_result_t fill(void* word, uint32_t value, ze_event_handle_t signal = nullptr,
                   ze_event_handle_t wait = nullptr);
  /// Closes the list and executes it.
  ze_result_t submit(ze_fence_handle_t fence = nullptr);
  /// Submits the list, waits, and resets it.
  void run();

  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t devices[2] = {};
  ze_context_handle_t context = nullptr;
  ze_command_queue_handle_t queue = nullptr;
  ze_command_list_handle_t list = nullptr;
  /// That of the latest event.
  ze_event_pool_handle_t pool = nullptr;

private:
  template <class Handle>
  Handle keep(Handle handle, ze_result_t (*destroy)(Handle));

  std::vector<std::function<ze_result_t()>> cleanups_;
  int64_t expected_breaches_ = 0;
};

/// Takes capabilities from the devices for as long as it lives.
struct without {
  explicit without(const char* names) { setenv("ZE_TEST_DRIVER_WITHOUT", names, 1); }
  ~without() { unsetenv("ZE_TEST_DRIVER_WITHOUT"); }
};
