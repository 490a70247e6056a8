// The order of commands, events, reference counts and threads.
#include "fixture.hpp"

#include <chrono>
#include <future>
#include <random>
#include <thread>

namespace conformance {
namespace {

struct Queue : device_fixture {
  /// `enqueue` puts a command on `queue`, with the three last arguments that it is given.
  template <class Enqueue>
  void check_waits(Enqueue enqueue) {
    auto* const flags = upload(bytes(16));
    const pi_event waits[] = {set_late(make_queue(), flags), set_late(make_queue(), flags + 8)};
    pi_event event = nullptr;
    enqueue(2U, &waits[0], &event);
    wait(own(event));
    const bytes seen = download(flags, 16);
    EXPECT_EQ(seen[0] % 2 + seen[8] % 2, 2) << "the command ended before what it waits for";
  }

  static void on_threads(const std::function<void()>& work) {
    std::vector<std::future<void>> threads(6);
    for (auto& thread : threads) thread = std::async(std::launch::async, work);
    for (auto& thread : threads) thread.get();
  }
};
DEVICE_SUITE(Queue);

TEST_P(Queue, RunsCommandsInOrder) {
  auto* const flag = upload(bytes(8));
  const pi_event first = set_late(queue, flag);
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
  EXPECT_EQ(status(first), PI_EVENT_COMPLETE);
}

TEST_P(Queue, FinishWaitsAndLeavesItIdle) {
  const pi_event event = set_late(queue, allocate(8));
  CALL(piQueueFinish, queue);
  EXPECT_EQ(status(event), PI_EVENT_COMPLETE);
  pi_bool is_idle = 0;
  CALL(piextQueueIsIdle, queue, &is_idle);
  EXPECT_TRUE(is_idle);
}

TEST_P(Queue, AMarkerKeepsToItsWaits) {
  check_waits([&](auto... ordering) { CALL(piEnqueueEventsWait, queue, ordering...); });
}

TEST_P(Queue, ACopyKeepsToItsWaits) {
  auto* const memory = allocate(16);
  check_waits([&](auto... ordering) {
    CALL(piextUSMEnqueueMemcpy, queue, memory, memory + 8, 8, ordering...);
  });
  const pi_rect_copy rect{memory, 4, 8, memory + 8, 4, 8, {2, 2, 1}};
  check_waits(
      [&](auto... ordering) { CALL(piextUSMEnqueueMemcpyRect, queue, &rect, ordering...); });
}

TEST_P(Queue, AFillKeepsToItsWaitsEvenIfEmpty) {
  auto* const memory = allocate(8);
  for (const std::size_t count : {8, 0})
    check_waits([&](auto... ordering) {
      CALL(piextUSMEnqueueFill, queue, memory, "x", 1, count, ordering...);
    });
}

TEST_P(Queue, AKernelKeepsToItsWaits) {
  const pi_kernel kernel = make_kernel("add_ids");
  const closure values{allocate(8), 0};
  const pi_bytes argument{&values, sizeof values};
  const pi_launch shape{{1, 1, 1}, {}, 1, &argument};
  check_waits(
      [&](auto... ordering) { CALL(piEnqueueKernelLaunch, queue, kernel, &shape, ordering...); });
}

TEST_P(Queue, APrefetchKeepsToItsWaits) {
  auto* const memory = allocate(64, PI_USM_SHARED);
  check_waits([&](auto... ordering) {
    CALL_OPTIONAL(piextUSMEnqueuePrefetch, queue, memory, 64, ordering...);
  });
}

TEST_P(Queue, AdviceKeepsToItsWaits) {
  auto* const memory = allocate(64, PI_USM_SHARED);
  check_waits([&](auto... ordering) {
    CALL_OPTIONAL(piextUSMEnqueueMemAdvise, queue, memory, 64, 0, ordering...);
  });
}

TEST_P(Queue, EventsOrderAChainAcrossQueues) {
  constexpr std::size_t size = 200'000, hops = 100;
  const pi_queue queues[] = {queue, make_queue(), make_queue(PI_QUEUE_TRANSFER)};
  const auto source = random_bytes(size);
  auto* const memory = upload(bytes(size * (hops + 1)));
  std::mt19937 random(1);
  pi_event last = copy(queue, memory, source.data(), size);
  for (std::size_t hop = 0; hop < hops; ++hop)
    last = copy(queues[random() % 3], memory + (hop + 1) * size, memory + hop * size, size, last);
  wait(last);
  EXPECT_TRUE(download(memory + hops * size, size) == source);
}

TEST_P(Queue, WorkEndsWithNoWaitAndOutlivesItsQueue) {
  auto* const flag = upload(bytes(8));
  pi_queue brief = nullptr;
  CALL(piQueueCreate, context, device, PI_QUEUE_DEFAULT, &brief);
  const pi_event event = set_late(brief, flag);
  CALL(piQueueRelease, brief);
  while (status(event) != PI_EVENT_COMPLETE) std::this_thread::yield();
  EXPECT_EQ(download(flag, 1)[0] % 2, 1);
}

TEST_P(Queue, EachReferenceKeepsAnObjectAlive) {
  pi_context other = nullptr;
  pi_queue held = nullptr;
  pi_event event = nullptr;
  CALL(piContextCreate, 1, &device, &other);
  CALL(piContextRetain, other);
  CALL(piContextRelease, other);
  CALL(piQueueCreate, other, device, PI_QUEUE_DEFAULT, &held);
  CALL(piContextRelease, other);
  CALL(piQueueRetain, held);
  CALL(piQueueRelease, held);
  CALL(piEnqueueEventsWait, held, 0, nullptr, &event);
  CALL(piQueueRelease, held);
  CALL(piEventRetain, event);
  CALL(piEventRelease, event);
  wait(event);
  EXPECT_EQ(status(event), PI_EVENT_COMPLETE);
  CALL(piEventRelease, event);
}

TEST_P(Queue, ProfilesOnTheMonotonicClock) {
  if ((number(PI_DEVICE_INFO_FEATURES) & PI_FEATURE_PROFILING) == 0) unsupported("profiling");
  constexpr std::size_t size = 1 << 22;
  const auto now = [] {
    return std::uint64_t(std::chrono::steady_clock::now().time_since_epoch().count());
  };
  auto* const memory = allocate(2 * size);
  const pi_queue profiled = make_queue(PI_QUEUE_PROFILING);
  std::uint64_t time = 0;
  for (const auto count : {size, 64UL}) {
    std::vector times{now()};
    const pi_event event = copy(profiled, memory, memory + size, count);
    for (const auto name : {PI_PROFILING_SUBMIT, PI_PROFILING_START, PI_PROFILING_END}) {
      CALL_OPTIONAL(piEventGetProfilingInfo, event, name, sizeof time, &time, nullptr);
      times.push_back(time);
    }
    times.push_back(now() + 1'000'000); // A device's clock is matched to ours only roughly.
    EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  }
  EXPECT_REFUSAL(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, piEventGetProfilingInfo,
                 copy(queue, memory, memory + size, 1), PI_PROFILING_END, sizeof time, &time,
                 nullptr);
}

TEST_P(Queue, ThreadsShareIt) {
  on_threads([&] {
    constexpr std::size_t size = 70'000;
    auto* const memory = allocate(size);
    for (unsigned char value = 1; value < 200; ++value) {
      const std::size_t count = value % 2 == 0 ? size : 10;
      CALL(piextUSMEnqueueFill, queue, memory, &value, 1, count, 0, nullptr, nullptr);
      ASSERT_EQ(download(memory + count - 1, 1)[0], value);
    }
  });
}

TEST_P(Queue, ThreadsCountReferencesAndAllocateAtOnce) {
  on_threads([&] {
    for (int round = 0; round < 2000; ++round) {
      CALL(piQueueRetain, queue);
      void* memory = nullptr;
      CALL(piextUSMDeviceAlloc, context, device, 64, 0, &memory);
      EXPECT_EQ(find(memory).base, memory);
      CALL(piextUSMFree, context, memory);
      CALL(piQueueRelease, queue);
    }
  });
  EXPECT_EQ(download(upload({1, 2, 3}), 3), (bytes{1, 2, 3}));
}

} // namespace
} // namespace conformance
