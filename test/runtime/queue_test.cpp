#include "common.hpp"

#include <thread>

namespace runtime_test {
namespace {

template <class Task>
sycl::event host_task(sycl::queue& queue, Task task, const sycl::event& after = {}) {
  return queue.submit([&](sycl::handler& cgh) {
    cgh.host_task(std::move(task));
    cgh.depends_on(after);
  });
}

/// Counts the errors that it is given.
sycl::async_handler counter_of(std::size_t& count) {
  return [&count](const sycl::exception_list& errors) { count += errors.size(); };
}

TEST(Queue, MemoryOperationsFollowTheirEvents) {
  sycl::queue queue;
  constexpr std::size_t size = 300000;
  int* const memory = sycl::malloc_device<int>(size, queue);
  ints result(size);
  const ints head = iota(3, 1);
  const sycl::event filled = queue.fill(memory, 9, size);
  std::vector steps{queue.copy(head.data(), memory, 3, filled),
                    queue.memset(memory + 3, 0, sizeof(int), {filled})};
  const sycl::event doubled = queue.parallel_for(size, steps, [=](auto i) { memory[i] *= 2; });
  queue.memcpy(result.data(), memory, size * sizeof(int), doubled).wait();
  EXPECT_EQ(ints(result.begin(), result.begin() + 5), (ints{2, 4, 6, 0, 18}));
  EXPECT_EQ(result.back(), 18);
  sycl::free(memory, queue);
}

TEST(Queue, CommandsThatDoNothingStillOrderOthers) {
  sycl::queue queue;
  shared_array<int> counter(queue, 1);
  gate hold(queue);
  sycl::event last = queue.prefetch(counter.data(), sizeof(int), hold.event);
  last = queue.mem_advise(counter.data(), sizeof(int), 0, last);
  last = queue.memcpy(nullptr, nullptr, 0, last);
  last = queue.parallel_for(0, last, [=, data = counter.data()](sycl::id<1>) { *data = 100; });
  last = queue.submit([&](sycl::handler& cgh) { cgh.depends_on(last); });
  last = increment(queue, counter.data(), last);
  EXPECT_FALSE(is_complete(last));
  EXPECT_FALSE(queue.khr_empty());
  hold.open();
  EXPECT_EQ(counter.values(), ints{1});
  EXPECT_TRUE(is_complete(last));
  EXPECT_TRUE(queue.khr_empty());
}

TEST(Queue, AnInOrderQueueInterleavesKernelsAndHostTasks) {
  sycl::queue queue(in_order);
  shared_array<int> counter(queue, 1);
  ints seen;
  for (int i = 0; i < 200; ++i) {
    increment(queue, counter.data());
    host_task(queue, [&] { seen.push_back(counter[0]); });
  }
  queue.wait();
  EXPECT_EQ(seen, iota(200, 1));
}

TEST(Queue, ALongChainBehindAHostTaskIsHeldWithoutBlocking) {
  sycl::queue queue(in_order);
  shared_array<int> counter(queue, 1);
  gate hold(queue);
  for (int i = 0; i < 50000; ++i) increment(queue, counter.data());
  hold.open();
  EXPECT_EQ(counter.values(), ints{50000});
}

TEST(Queue, IndependentWorkPassesABlockedHostTask) {
  sycl::queue queue;
  shared_array<int> counter(queue, 1);
  const gate hold(queue);
  const sycl::event behind = host_task(queue, [] {}, hold.event);
  host_task(queue, [&] { counter[0] *= 5; }, increment(queue, counter.data())).wait();
  EXPECT_EQ(counter[0], 5);
  EXPECT_EQ(behind.get_wait_list(), std::vector{hold.event});
}

TEST(Queue, TheWaitListNamesDependenciesThatAreOnTheDevice) {
  sycl::queue queue(sycl::property::queue::enable_profiling{}), other;
  shared_array<int> counters(queue, 2);
  const sycl::event slow = queue.single_task([counter = counters.data()] {
    for (volatile int spins = 0; spins < 100'000; spins = spins + 1) *counter = 1;
  });
  const auto list = increment(other, counters.data(), slow).get_wait_list();
  // Nobody has waited, so the runtime cannot know it to be done.
  ASSERT_EQ(list, std::vector{slow});
  EXPECT_EQ(std::hash<sycl::event>()(list[0]), std::hash<sycl::event>()(slow));
  using end = sycl::info::event_profiling::command_end;
  EXPECT_EQ(list[0].get_profiling_info<end>(), slow.get_profiling_info<end>());
  other.wait();
}

TEST(Queue, AnEventDeliversTheErrorsOfTheQueuesThatItDependsOn) {
  std::size_t related = 0, unrelated = 0;
  sycl::queue first(counter_of(related)), second, third, apart(counter_of(unrelated));
  const auto fail = [] { throw std::range_error("oops"); };
  host_task(apart, fail).wait();
  const sycl::event failed = host_task(first, fail);
  failed.wait();
  host_task(third, [] {}, host_task(second, [] {}, failed)).wait_and_throw();
  EXPECT_EQ(related, 1);
  EXPECT_EQ(unrelated, 0);
}

TEST(Queue, ThousandsOfCommandsBehindABlockedTaskDoNotBlockSubmission) {
  sycl::queue queue(in_order);
  int count = 0;
  gate hold(queue);
  for (int i = 0; i < 20'000; ++i) host_task(queue, [&] { ++count; });
  hold.open();
  queue.wait();
  EXPECT_EQ(count, 20'000);
}

TEST(Queue, AContextCallsItsDeletersOnceNothingUsesIt) {
  ints calls;
  {
    const sycl::context context{sycl::device()};
    for (const int which : {1, 2})
      context.ext_pisycl_add_deleter([&calls, which] { calls.push_back(which); });
    sycl::queue queue(context, sycl::device());
    queue.single_task([] {}).wait();
    EXPECT_EQ(calls, ints{});
  }
  EXPECT_EQ(calls, (ints{2, 1}));
}

TEST(Queue, EventsOrderWorkAcrossQueuesAndContexts) {
  sycl::queue first;
  sycl::queue second(in_order);
  sycl::queue foreign(sycl::context(first.get_device()), first.get_device());
  shared_array<int> counter(first, 1);
  sycl::event last;
  for (int i = 0; i < 100; ++i) {
    last = increment(first, counter.data(), last);
    last = increment(second, counter.data(), last);
    last = foreign.submit([&](sycl::handler& cgh) { cgh.depends_on(last); });
  }
  last.wait();
  EXPECT_EQ(counter[0], 200);
}

TEST(Queue, WorkAndEventsOutliveTheirQueue) {
  sycl::queue keeper;
  shared_array<int> counter(keeper, 1);
  gate hold(keeper);
  sycl::event last = hold.event;
  for (int i = 0; i < 100; ++i) {
    sycl::queue brief;
    last = increment(brief, counter.data(), last);
  }
  hold.open();
  last.wait();
  EXPECT_EQ(counter[0], 100);
}

TEST(Queue, PollingAloneSeesAnEventComplete) {
  sycl::queue queue(in_order);
  shared_array<int> counter(queue, 1);
  const sycl::event first = increment(queue, counter.data());
  const sycl::event second = increment(queue, counter.data());
  while (!is_complete(second)) std::this_thread::yield();
  EXPECT_TRUE(is_complete(first));
  EXPECT_EQ(counter[0], 2);
}

TEST(Queue, ProfiledTimesAreInOrder) {
  namespace times = sycl::info::event_profiling;
  sycl::queue queue(sycl::property::queue::enable_profiling{});
  shared_array<int> counter(queue, 1);
  const auto nap = std::chrono::milliseconds(2);
  const sycl::event task = host_task(queue, [=] { std::this_thread::sleep_for(nap); });
  const sycl::event held = increment(queue, counter.data(), task);
  held.wait();
  for (const sycl::event& event : {task, held, increment(queue, counter.data())}) {
    const auto start = event.get_profiling_info<times::command_start>();
    EXPECT_LE(event.get_profiling_info<times::command_submit>(), start);
    EXPECT_LE(start + (event == task ? 2000000 : 0),
              event.get_profiling_info<times::command_end>());
  }
  sycl::queue plain;
  EXPECT_TRUE(throws(errc::invalid, "enable_profiling", [&] {
    increment(plain, counter.data()).get_profiling_info<times::command_end>();
  }));
  plain.wait();
}

TEST(HostTask, MayBeMoveOnlyTakeAnInteropHandleAndSubmitMoreWork) {
  sycl::queue queue;
  shared_array<int> counter(queue, 1);
  host_task(queue, [&, step = std::make_unique<int>(10)](sycl::interop_handle handle) {
    EXPECT_EQ(handle.get_backend(), queue.get_backend());
    host_task(queue, [&] { counter[0] += *step; }, increment(queue, counter.data())).wait();
    EXPECT_TRUE(throws(errc::invalid, "its own queue", [&] { queue.wait(); }));
  }).wait();
  EXPECT_EQ(counter[0], 11);
}

TEST(HostTask, CapturesAreGoneWhenAWaitReturns) {
  sycl::queue queue;
  const auto shared = std::make_shared<int>();
  for (int i = 0; i < 2000; ++i) {
    const sycl::event done = host_task(queue, [shared] {});
    i % 2 == 0 ? done.wait() : queue.wait();
    ASSERT_EQ(shared.use_count(), 1);
  }
}

TEST(AsyncErrors, GoOnceToTheQueuesHandlerOrElseTheContexts) {
  std::size_t of_queue = 0;
  std::size_t of_context = 0;
  const sycl::device device;
  const sycl::context context(device, counter_of(of_context));
  const auto fail = [] { throw std::runtime_error("from the task"); };
  {
    sycl::queue queue(context, device, counter_of(of_queue));
    host_task(queue, fail, host_task(queue, fail));
    queue.wait();
    EXPECT_EQ(of_queue, 0U);
    queue.throw_asynchronous();
    queue.wait_and_throw();
    EXPECT_EQ(of_queue, 2U);
    host_task(queue, fail).wait();
  }
  EXPECT_EQ(of_queue, 3U) << "the destructor delivers what is left";
  sycl::queue queue(context, device);
  host_task(queue, fail).wait_and_throw();
  EXPECT_EQ(of_context, 1U);
}

TEST(Misuse, ABadRangeNamesTheKernelAndTheLimit) {
  sycl::queue queue;
  const auto launch = [&](sycl::range<2> global, sycl::range<2> local) {
    queue.parallel_for<class blur>(sycl::nd_range(global, local), [](sycl::nd_item<2>) {});
  };
  EXPECT_TRUE(throws(errc::nd_range, "blur", [&] { launch({8, 10}, {2, 4}); }));
  EXPECT_TRUE(throws(errc::nd_range, "2x4 work-items, which do not divide its global range of 8x10",
                     [&] { launch({8, 10}, {2, 4}); }));
  EXPECT_TRUE(throws(errc::nd_range, "do not divide", [&] { launch({8, 8}, {0, 4}); }));
  EXPECT_TRUE(throws(errc::nd_range, "allows", [&] { launch({1024, 1024}, {1024, 1024}); }));
  EXPECT_TRUE(throws(errc::nd_range, "overflows", [&] { launch({SIZE_MAX, 4}, {1, 1}); }));
  EXPECT_NO_THROW(launch({0, 8}, {2, 3}));
  queue.wait_and_throw();
}

TEST(Misuse, LocalMemoryIsLimitedAndNeedsWorkGroups) {
  sycl::queue queue;
  const auto launch = [&](std::size_t count) {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::local_accessor<int> tile(count, cgh);
      cgh.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { tile[0] = 1; });
    });
  };
  EXPECT_TRUE(
      throws(errc::memory_allocation, "needs 1 GiB of local memory", [&] { launch(1 << 28); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "a work-group", [&] { launch(SIZE_MAX / 2); }));
  launch(queue.get_device().get_info<sycl::info::device::local_mem_size>() / sizeof(int));
  EXPECT_TRUE(throws(errc::kernel_argument, "local accessor", [&] {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::local_accessor<int> tile(1, cgh);
      cgh.single_task([=] { tile[0] = 1; });
    });
  }));
  queue.wait_and_throw();
}

TEST(Misuse, AGroupThatThrowsSubmitsNothing) {
  sycl::queue queue;
  shared_array<int> value(queue, 1);
  EXPECT_TRUE(throws(errc::invalid, "only one", [&] {
    queue.submit([&](sycl::handler& cgh) {
      cgh.fill(value.data(), 1, 1);
      cgh.fill(value.data(), 2, 1);
    });
  }));
  EXPECT_TRUE(throws(errc::invalid, "null", [&] { queue.memcpy(value.data(), nullptr, 4); }));
  EXPECT_TRUE(throws(errc::invalid, "more than", [&] { queue.fill(value.data(), 1, SIZE_MAX); }));
  EXPECT_EQ(value.values(), ints{0});
}

} // namespace
} // namespace runtime_test
