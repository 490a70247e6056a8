// What the runtime asks of a plugin, as the backend "discrete" counts it.
#include "common.hpp"
#include "discrete_plugin.hpp"

#include <dlfcn.h>
#include <malloc.h>

namespace {
thread_local std::size_t allocations = 0;
} // namespace

[[gnu::visibility("default")]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* const memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}

namespace runtime_test {
namespace {

struct Traffic : testing::Test {
  Traffic() { plugin.copied_bytes = plugin.queues = plugin.events = plugin.waits = 0; }

  sycl::queue queue;
  discrete_counters& plugin = *static_cast<discrete_counters*>(
      dlsym(dlopen(std::getenv("PISYCL_PLUGINS"), RTLD_NOW | RTLD_NOLOAD), "discrete_state"));
  shared_array<int> counter{queue, 1};
};

TEST_F(Traffic, UsmWorkNeedsNoNativeEventAndNoHeapForEachCommand) {
  sycl::queue ordered(in_order);
  const auto run = [&] {
    for (int i = 0; i < 1000; ++i) {
      increment(ordered, counter.data());
      increment(ordered, counter.data()).wait();
      increment(queue, counter.data()).wait();
    }
  };
  run();
  const std::size_t before = allocations;
  run();
  EXPECT_LT(allocations - before, 30U); // A kernel that gets hot starts a few jobs.
  EXPECT_EQ(counter[0], 6000);
  EXPECT_LT(plugin.events, 30U); // It is timed a few times, too.
  EXPECT_EQ(plugin.queues, 2U);
}

TEST_F(Traffic, ABurstOfSmallLaunchesGoesInSequences) {
  sycl::queue ordered(in_order);
  plugin.launches_in_sequences = 0;
  int count = 0;
  // A pause, as on a busy machine, makes the runtime give up for a while.
  for (; plugin.launches_in_sequences < 1000 && count < 1'000'000; ++count)
    increment(ordered, counter.data());
  ordered.wait();
  EXPECT_GE(plugin.launches_in_sequences, 1000U);
  EXPECT_EQ(counter[0], count);
}

TEST_F(Traffic, BriefKernelsThatKeepComingGatherOnOneLane) {
  sycl::buffer<int> left(1), right(1);
  const auto add = [&](sycl::buffer<int>& to, int count) {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::accessor sum(to, cgh);
      cgh.single_task([=] {
        for (int i = 0; i < count; ++i) sum[0] = sum[0] * 3 % 7;
      });
    });
  };
  const auto join = [&] {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::accessor a(left, cgh), b(right, cgh);
      cgh.single_task([=] { a[0] = b[0] = 1; });
    });
  };
  const auto waits_of_a_round = [&] {
    plugin.waits = 0;
    for (int step = 0; step < 50; ++step) {
      join();
      add(left, step % 3);
      add(right, step % 2);
    }
    queue.wait();
    return plugin.waits.load();
  };
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (waits_of_a_round() != 0) ASSERT_LT(std::chrono::steady_clock::now(), limit);
  EXPECT_EQ(right.get_host_access()[0], 3);
}

TEST_F(Traffic, ASequenceThatIsRefusedFailsTheNextWait) {
  sycl::queue ordered(in_order);
  plugin.refuses_sequences = true;
  EXPECT_TRUE(support::throws(sycl::errc::memory_allocation, "no sequences now", [&] {
    for (int round = 0; round < 1000; ++round) {
      for (int i = 0; i < 100; ++i) increment(ordered, counter.data());
      ordered.wait();
    }
  }));
  plugin.refuses_sequences = false;
}

TEST_F(Traffic, AChainStaysOnOneLane) {
  sycl::event last;
  for (int i = 0; i < 1000; ++i) last = increment(queue, counter.data(), last);
  EXPECT_EQ(counter.values(), ints{1000});
  EXPECT_EQ(plugin.queues, 1U);
  EXPECT_EQ(plugin.waits, 0U);
  EXPECT_LT(plugin.events, 100U);
}

TEST_F(Traffic, IndependentWorkSpreadsOverLanes) {
  shared_array<int> counters(queue, 20);
  for (int& each : counters) queue.single_task([place = &each] { ++*place; });
  EXPECT_EQ(counters.values(), ints(20, 1));
  EXPECT_EQ(plugin.queues, 4U);
}

TEST_F(Traffic, AKernelThatTakesAPointerGetsWhatIsAroundItsRange) {
  ints data(1 << 17, 5);
  {
    sycl::buffer buffer(data);
    queue.submit([&](sycl::handler& h) {
      sycl::accessor part(buffer, h, 1024, 512, sycl::write_only, sycl::no_init);
      h.parallel_for(1024, [=](sycl::id<1> i) {
        const auto whole = part.get_multi_ptr<sycl::access::decorated::no>();
        part[i] = whole[0] + whole[2000];
        if (i == 0) whole[1] = 7;
      });
    });
    queue.wait();
    EXPECT_EQ(plugin.copied_bytes, (data.size() - 1024) * sizeof(int));
  }
  ints expected(data.size(), 5);
  expected[1] = 7;
  std::fill_n(&expected[512], 1024, 10);
  EXPECT_EQ(data, expected);
}

TEST_F(Traffic, ABufferMovesOnceEachWayAndItsChainSoonNeedsNoEvents) {
  ints data(1 << 17);
  {
    sycl::buffer buffer(data);
    for (int i = 0; i < 300; ++i) increment(queue, buffer);
  }
  EXPECT_EQ(data, ints(data.size(), 300));
  EXPECT_EQ(plugin.copied_bytes, 2 * data.size() * sizeof(int));
  EXPECT_EQ(plugin.waits, 1U) << "only the first kernel waits for the transfer lane";
  EXPECT_LT(plugin.events, 100U);
}

TEST_F(Traffic, OnlyWhatIsStaleAndWantedMoves) {
  ints data(1000);
  {
    sycl::buffer buffer(data);
    queue.fill(sycl::accessor(buffer, sycl::write_only, sycl::no_init), 5);
    EXPECT_EQ(sycl::host_accessor(buffer, 10, 500)[0], 5);
    increment(queue, buffer);
    buffer.set_write_back(false);
  }
  EXPECT_EQ(plugin.copied_bytes, 2 * 10 * sizeof(int));
}

TEST_F(Traffic, TheMemoryOfDeadBuffersIsReused) {
  const std::size_t before = plugin.allocated_bytes;
  for (int i = 0; i < 8; ++i) {
    sycl::buffer<char> buffer(discrete_counters::memory_size / 3);
    queue.fill(sycl::accessor(buffer), 'x');
  }
  queue.wait();
  EXPECT_EQ(plugin.allocated_bytes, before);
}

TEST_F(Traffic, MemoryStaysFlatForABufferThatIsOnlyRead) {
  ints data{7};
  sycl::buffer buffer(data);
  const auto run = [&] {
    for (int i = 0; i < 20000; ++i)
      queue.copy(sycl::accessor(buffer, sycl::read_only), counter.data());
    queue.wait();
    return mallinfo2().uordblks;
  };
  const std::size_t settled = run();
  EXPECT_LT(run(), settled + 100000);
  EXPECT_EQ(counter[0], 7);
}

TEST_F(Traffic, FreesBehindManyHeldCommandsTakeLinearMemory) {
  const std::size_t device_before = plugin.allocated_bytes;
  gate hold(queue);
  const std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 4000; ++i) {
    int* const memory = sycl::malloc_device<int>(1, queue);
    increment(queue, memory, hold.event);
    sycl::free(memory, queue);
  }
  EXPECT_LT(mallinfo2().uordblks, before + 4000 * 2000);
  EXPECT_EQ(plugin.allocated_bytes, device_before + 4000 * sizeof(int));
  hold.open();
  queue.wait();
  EXPECT_EQ(plugin.allocated_bytes, device_before);
}

TEST_F(Traffic, ADeviceFailureGoesToTheHandlerOrElseOutOfTheWait) {
  increment(queue, counter.data());
  plugin.fails = true;
  EXPECT_TRUE(throws(errc::kernel, "fell over", [&] { queue.wait(); }));

  std::size_t errors = 0;
  sycl::queue handled([&](const sycl::exception_list& list) { errors += list.size(); });
  increment(handled, counter.data());
  plugin.fails = true;
  handled.wait_and_throw();
  EXPECT_EQ(errors, 1U);
}

TEST_F(Traffic, AFailureAtABuffersEndGoesToTheHandler) {
  std::size_t errors = 0;
  sycl::queue handled([&](const sycl::exception_list& list) { errors += list.size(); });
  ints data(4);
  {
    sycl::buffer buffer(data);
    increment(handled, buffer);
    plugin.refuses_copies = true;
  }
  plugin.refuses_copies = false;
  handled.wait_and_throw();
  EXPECT_EQ(errors, 1U);
}

} // namespace
} // namespace runtime_test
