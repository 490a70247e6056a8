// What the plugin asks of the driver for its queues.
#include "plugin_fixture.hpp"

#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

namespace {

using namespace std::chrono_literals;

struct Lists : plugin_fixture {
  /// Enqueues that many commands while the device is busy, and checks their results.
  void run_burst(std::uint32_t commands) {
    std::uint32_t* const memory = allocate(commands);
    hold(1);
    fill_each(memory, commands);
    hold(0);
    const auto values = read(memory, commands);
    for (std::uint32_t i = 0; i < commands; ++i) ASSERT_EQ(values[i], i);
  }

  /// Waits for the counter without a call to the plugin.
  bool reaches(const char* counter, std::int64_t value) {
    for (int i = 0; i < 10'000 && count(counter) < value; ++i) std::this_thread::sleep_for(1ms);
    return count(counter) >= value;
  }

  void check_flat_cost() {
    std::uint32_t* const memory = allocate(1000);
    hold(1);
    auto producer = std::async(std::launch::async, [&] {
      for (int round = 0; round < 20; ++round) fill_each(memory, 1000);
    });
    EXPECT_EQ(producer.wait_for(500ms), std::future_status::timeout) << "it must wait for room";
    hold(0);
    producer.get();
    EXPECT_LT(count("zeEventCreate"), 4200);
    EXPECT_LT(count("zeCommandListCreate"), 260);
    EXPECT_LT(count("allocations"), 8);
    EXPECT_EQ(read(memory, 1000).back(), 999U);
  }

  static bool has_flusher() {
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(task.path() / "comm") >> name;
      if (name == "pisycl-ze-flush") return true;
    }
    return false;
  }
};

TEST_F(Lists, AnIdleQueueSubmitsAtOnce) {
  start({{"BATCH_SIZE", "50"}});
  fill_each(allocate(1), 1);
  EXPECT_EQ(count("work.compute"), 1);
  EXPECT_FALSE(has_flusher());
}

TEST_F(Lists, AnOpenBatchStartsWithoutAnotherCall) {
  start({{"BATCH_SIZE", "50"}});
  hold(1);
  fill_each(allocate(5), 5);
  EXPECT_TRUE(reaches("work.compute", 5));
  EXPECT_TRUE(has_flusher());
}

TEST_F(Lists, SharedMemoryOfADiscreteDeviceEndsBatching) {
  without("integration");
  start({{"BATCH_SIZE", "50"}});
  std::uint32_t* const memory = allocate(5);
  hold(1);
  fill_each(memory, 5);
  void* shared = nullptr;
  CALL(piextUSMSharedAlloc, context, devices[0], 4, 0, &shared);
  EXPECT_EQ(count("work.compute"), 5);
  reset_counters();
  fill_each(memory, 5);
  EXPECT_EQ(count("zeCommandQueueExecuteCommandLists"), 5);
}

TEST_F(Lists, TheBatchSizeGrowsUnderLoad) {
  start();
  run_burst(1000);
  EXPECT_EQ(count("largest_list.work"), 64);
  EXPECT_LT(count("zeCommandQueueExecuteCommandLists"), 200);
}

TEST_F(Lists, AFixedBatchSizeHolds) {
  start({{"BATCH_SIZE", "7"}});
  run_burst(200);
  EXPECT_EQ(count("largest_list.work"), 7);
}

TEST_F(Lists, CopiesHaveTheirOwnBatchSize) {
  start({{"BATCH_SIZE", "50"}, {"COPY_BATCH_SIZE", "3"}});
  std::uint32_t* const memory = allocate(1);
  const std::uint32_t value = 9;
  hold(1);
  for (int i = 0; i < 100; ++i)
    CALL(piextUSMEnqueueMemcpy, queue, memory, &value, 4, 0, nullptr, nullptr);
  hold(0);
  EXPECT_EQ(read(memory, 1)[0], 9U);
  EXPECT_EQ(count("largest_list.work"), 3);
}

TEST_F(Lists, ImmediateListsNeedNoQueueFenceOrThread) {
  start({{"USE_IMMEDIATE_COMMANDLISTS", "1"}});
  run_burst(100);
  EXPECT_EQ(count("zeCommandListCreateImmediate"), 2);
  EXPECT_EQ(count("zeCommandListCreate") + count("zeCommandQueueCreate") + count("zeFenceCreate"),
            0);
  EXPECT_FALSE(has_flusher());
}

TEST_F(Lists, InSingleThreadModeEachCommandIsSubmittedByItsCaller) {
  start({{"SINGLE_THREAD_MODE", "1"}});
  hold(1);
  fill_each(allocate(20), 20);
  EXPECT_EQ(count("work.compute"), 20);
  EXPECT_FALSE(has_flusher());
}

TEST_F(Lists, ListsFencesAndEventsAreUsedAgainEvenByLaterQueues) {
  start();
  for (int round = 0; round < 100; ++round) {
    pi_queue brief = nullptr;
    CALL(piQueueCreate, context, devices[0], PI_QUEUE_DEFAULT, &brief);
    CALL(piEnqueueEventsWait, brief, 0, nullptr, nullptr);
    CALL(piQueueFinish, brief);
    CALL(piQueueRelease, brief);
  }
  EXPECT_EQ(count("zeCommandQueueExecuteCommandLists"), 100);
  for (const char* call :
       {"zeCommandQueueCreate", "zeCommandListCreate", "zeFenceCreate", "zeEventCreate"})
    EXPECT_EQ(count(call), 1) << call;
}

TEST_F(Lists, BatchesStayBoundedWithoutAWait) {
  start();
  check_flat_cost();
}

TEST_F(Lists, ImmediateCommandsStayBoundedWithoutAWait) {
  start({{"USE_IMMEDIATE_COMMANDLISTS", "1"}});
  check_flat_cost();
}

TEST_F(Lists, AWaitForAnotherQueueSubmitsItsOpenBatch) {
  start({{"BATCH_SIZE", "50"}});
  hold(1);
  pi_event last = nullptr;
  fill_each(allocate(5), 5, &last);
  CALL(piEnqueueEventsWait, make_queue(devices[0]), 1, &last, nullptr);
  EXPECT_EQ(count("work.compute"), 5);
}

struct Scopes : plugin_fixture {
  /// The signals that the plugin adds for the host to five commands, before and after a wait.
  std::pair<int, int> proxies(const char* scope) {
    start({{"DEVICE_SCOPE_EVENTS", scope}, {"BATCH_SIZE", "1"}});
    hold(1);
    pi_event last = nullptr;
    fill_each(allocate(5), 5, &last);
    const auto before = count("zeCommandListAppendBarrier");
    std::uint64_t status = PI_EVENT_COMPLETE;
    CALL(piEventGetInfo, last, PI_EVENT_INFO_STATUS, sizeof status, &status, nullptr);
    EXPECT_EQ(status, PI_EVENT_SUBMITTED);
    hold(0);
    CALL(piEventsWait, 1, &last);
    return {before, count("zeCommandListAppendBarrier")};
  }
};

TEST_F(Scopes, HostVisibleEventsNeedNoProxy) { EXPECT_EQ(proxies("0"), std::pair(0, 0)); }
TEST_F(Scopes, OneProxyIsMadeOnDemand) { EXPECT_EQ(proxies("1"), std::pair(0, 1)); }
TEST_F(Scopes, EachBatchEndsWithAProxy) { EXPECT_EQ(proxies("2"), std::pair(5, 5)); }

TEST_F(Scopes, AFinishedEventStillGivesTheHostANativeOne) {
  start({{"DEVICE_SCOPE_EVENTS", "1"}});
  pi_event last = nullptr, twin = nullptr;
  fill_each(allocate(1), 1, &last);
  CALL(piQueueFinish, queue);
  std::uintptr_t handle = 0;
  CALL(piextEventGetNativeHandle, last, &handle);
  CALL(piextEventCreateWithNativeHandle, context, handle, &twin);
  std::uint64_t status = PI_EVENT_SUBMITTED;
  CALL(piEventGetInfo, own(twin), PI_EVENT_INFO_STATUS, sizeof status, &status, nullptr);
  EXPECT_EQ(status, PI_EVENT_COMPLETE);
}

struct Start : plugin_fixture {};

TEST_F(Start, AMalformedSettingIsAnErrorAndNotAnAbsentDevice) {
  set({{"BATCH_SIZE", "many"}});
  std::uint32_t platforms = 0;
  EXPECT_EQ(pi.piPlatformsGet(0, nullptr, &platforms), PI_ERROR_INVALID_VALUE);
  EXPECT_THAT(last_error(), testing::HasSubstr("SYCL_PI_LEVEL_ZERO_BATCH_SIZE"));
}

TEST_F(Start, PropertiesAreReadOnce) {
  start();
  std::size_t size = 0;
  for (int name = 0; name <= PI_DEVICE_INFO_PARTITIONS; ++name)
    CALL(piDeviceGetInfo, devices[0], pi_device_info(name), 0, nullptr, &size);
  for (const char* call : {"zeDeviceGetProperties", "zeDeviceGetComputeProperties",
                           "zeDeviceGetModuleProperties", "zeDeviceGetMemoryProperties"})
    EXPECT_EQ(count(call), 0) << call;
}

} // namespace
