#include "mock_plugin.hpp"
#include "plugin/plugin.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace {

using sycl::detail::plugin;
using testing::HasSubstr;

template <class Handle>
Handle at(std::uintptr_t address) {
  return reinterpret_cast<Handle>(address);
}

struct Trace : testing::Test {
  /// What `calls(table)` prints.
  template <class Calls>
  std::string output_of(Calls calls, bool is_on = true) {
    testing::internal::CaptureStdout();
    calls(plugin(piPluginInit, {.trace = is_on}).table());
    const auto text = testing::internal::GetCapturedStdout();
    return text.substr(0, text.rfind("---> piTearDown("));
  }

  mock::backend backend;
};

TEST_F(Trace, IsSilentWhenOff) {
  EXPECT_EQ(output_of([](auto& table) { table.piQueueFinish(nullptr); }, false), "");
}

TEST_F(Trace, ShowsALaunchItsWaitsAndItsEvent) {
  backend.on.piEnqueueKernelLaunch = [](auto, auto, auto, auto, auto, pi_event* event) {
    *event = at<pi_event>(0xe3);
    return PI_SUCCESS;
  };
  const std::uint16_t closure = 0xbeef;
  const pi_bytes argument{&closure, sizeof closure};
  const pi_launch launch{{64, 2, 1}, {8, 1, 1}, 1, &argument, 256};
  const pi_event waits[] = {at<pi_event>(0xe1), at<pi_event>(0xe2)};
  pi_event event = nullptr;
  const auto text = output_of([&](auto& table) {
    table.piEnqueueKernelLaunch(at<pi_queue>(0xa0), at<pi_kernel>(0xb0), &launch, 2, waits, &event);
  });
  EXPECT_EQ(text, "---> piEnqueueKernelLaunch(\n"
                  "\tpi_queue : 0xa0\n"
                  "\tpi_kernel : 0xb0\n"
                  "\tconst pi_launch* : { global_size: [64, 2, 1], local_size: [8, 1, 1], "
                  "local_memory_size: 256, args: [2 bytes: efbe] }\n"
                  "\tuint32_t : 2\n"
                  "\tconst pi_event* : [0xe1, 0xe2]\n"
                  "\tpi_event* : " +
                      testing::PrintToString(static_cast<void*>(&event)) +
                      "\n) ---> \tpi_result : PI_SUCCESS\n"
                      "\t[out]pi_event* : 0xe3\n\n");
}

TEST_F(Trace, NamesEnumsFlagsAnswersAndRectangles) {
  const auto text = output_of([](auto& table) {
    pi_device devices[4];
    std::uint32_t count = 0;
    std::uint64_t type = 0;
    char name[32];
    const pi_rect_copy copy{at<void*>(0x10), 1, 2, at<void*>(0x20), 3, 4, {5, 6, 7}};
    table.piDevicesGet(nullptr, 4, devices, &count);
    table.piDeviceGetInfo(devices[0], PI_DEVICE_INFO_TYPE, sizeof type, &type, nullptr);
    table.piDeviceGetInfo(devices[0], PI_DEVICE_INFO_NAME, sizeof name, name, nullptr);
    table.piQueueCreate(nullptr, nullptr, pi_queue_flags(PI_QUEUE_PROFILING | PI_QUEUE_TRANSFER),
                        nullptr);
    table.piextUSMEnqueueMemcpyRect(nullptr, &copy, 0, nullptr, nullptr);
  });
  EXPECT_THAT(text, testing::ContainsRegex(R"(\[out\]pi_device\* : \[0x[0-9a-f]+\])"));
  EXPECT_THAT(text, HasSubstr("\tpi_device_info : PI_DEVICE_INFO_TYPE\n"));
  EXPECT_THAT(text, HasSubstr("\t[out]void* : PI_DEVICE_TYPE_GPU\n"));
  EXPECT_THAT(text, HasSubstr("\t[out]void* : \"Mock device\"\n"));
  EXPECT_THAT(text, HasSubstr("PI_QUEUE_PROFILING | PI_QUEUE_TRANSFER"));
  EXPECT_THAT(text, HasSubstr("source_slice_pitch: 4, size: [5, 6, 7] }"));
}

TEST_F(Trace, CoversEveryEntryAndPassesOnItsFailure) {
  std::vector<std::string> names;
  const auto text = output_of([&](auto& table) {
    const auto call = [&]<class... Args>(const char* name, pi_result (*entry)(Args...)) {
      names.emplace_back(name);
      backend.failures[name] = {PI_ERROR_INVALID_BINARY};
      EXPECT_EQ(entry(Args{}...), PI_ERROR_INVALID_BINARY);
    };
#define PI_ENTRY(name, need, ...) call(#name, table.name);
#include <pi/entry_points.def>
  });
  for (const auto& name : names)
    EXPECT_THAT(text, testing::ContainsRegex("---> " + name +
                                             "\\(\n(\t[^\n]+\n)+\\) ---> "
                                             "\tpi_result : PI_ERROR_INVALID_BINARY\n\n"));
}

TEST_F(Trace, RecordsOfThreadsDoNotInterleave) {
  backend.records = false;
  const auto text = output_of([](auto& table) {
    std::jthread threads[4];
    for (auto& thread : threads)
      thread = std::jthread([&] {
        for (int i = 0; i < 500; ++i) table.piQueueFinish(nullptr);
      });
  });
  std::string expected;
  for (int i = 0; i < 2000; ++i)
    expected += "---> piQueueFinish(\n\tpi_queue : nullptr\n) ---> \tpi_result : PI_SUCCESS\n\n";
  EXPECT_TRUE(text == expected);
}

} // namespace
