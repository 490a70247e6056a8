#include "common.hpp"

#include <iterator>
#include <list>
#include <sstream>
#include <thread>

namespace runtime_test {
namespace {

struct Buffer : testing::Test {
  sycl::queue queue;
  ints data = iota(4);
};

TEST_F(Buffer, WritesBackToAPointerOrAContainer) {
  {
    sycl::buffer buffer(data.data(), sycl::range(4));
    increment(queue, buffer);
  }
  {
    sycl::buffer buffer(data);
    increment(queue, buffer);
  }
  EXPECT_EQ(data, iota(4, 2));
}

TEST_F(Buffer, LeavesConstDataAndIteratorsAlone) {
  {
    sycl::buffer<int> from_const(std::as_const(data).data(), 4);
    sycl::buffer from_iterators(data.begin(), data.end());
    std::istringstream text("0 1 2 3");
    sycl::buffer<int> from_stream(std::istream_iterator<int>(text), std::istream_iterator<int>{});
    for (auto* buffer : {&from_const, &from_iterators, &from_stream}) {
      EXPECT_EQ(content(*buffer), iota(4));
      increment(queue, *buffer);
      EXPECT_EQ(content(*buffer), iota(4, 1));
    }
  }
  EXPECT_EQ(data, iota(4));
}

TEST_F(Buffer, WriteBackCanBeTurnedOffAndOn) {
  const auto run = [&](auto before, auto after) {
    sycl::buffer buffer(data);
    before(buffer);
    increment(queue, buffer);
    after(buffer);
  };
  const auto nothing = [](auto&) {};
  run([](auto& b) { b.set_write_back(false); }, nothing);
  run([](auto& b) { b.set_final_data(); }, nothing);
  EXPECT_EQ(data, iota(4));
  run([](auto& b) { b.set_write_back(false); }, [](auto& b) { b.set_write_back(); });
  EXPECT_EQ(data, iota(4, 1));
}

TEST_F(Buffer, FinalDataTakesPointersIteratorsAndWeakPointers) {
  const auto run = [&](auto destination) {
    sycl::buffer buffer(data);
    buffer.set_final_data(destination);
    increment(queue, buffer);
  };
  ints plain(4);
  std::list<int> list;
  const std::shared_ptr<int[]> shared(new int[4]);
  run(plain.data());
  run(std::back_inserter(list));
  run(std::weak_ptr(shared));
  run(std::weak_ptr<int>());
  EXPECT_EQ(plain, iota(4, 1));
  EXPECT_EQ(ints(list.begin(), list.end()), iota(4, 1));
  EXPECT_EQ(ints(shared.get(), shared.get() + 4), iota(4, 1));
  EXPECT_EQ(data, iota(4));
}

TEST_F(Buffer, KeepsASharedPointerUntilItsCommandsAreDone) {
  auto value = std::make_shared<int>(1);
  {
    sycl::buffer<int> buffer(value, 1);
    increment(queue, buffer);
  }
  EXPECT_EQ(*value, 2);

  sycl::queue ordered(in_order);
  gate hold(ordered);
  const std::weak_ptr watch = value;
  {
    sycl::buffer<int> buffer(std::exchange(value, nullptr), 1);
    increment(ordered, buffer);
  }
  EXPECT_FALSE(watch.expired());
  hold.open();
  ordered.wait();
  EXPECT_TRUE(watch.expired());
}

TEST_F(Buffer, TakesAUniquePointerOrAnAllocator) {
  sycl::buffer<int> owning(std::make_unique<int>(5), 1);
  increment(queue, owning);
  EXPECT_EQ(content(owning), ints{6});

  using pinned = sycl::usm_allocator<int, sycl::usm::alloc::host>;
  sycl::buffer<int, 1, pinned> buffer(2, pinned(queue));
  queue.fill(sycl::accessor(buffer), 3);
  increment(queue, buffer);
  const sycl::host_accessor values(buffer);
  EXPECT_EQ(values[1], 4);
  EXPECT_EQ(sycl::get_pointer_type(&values[0], queue.get_context()), sycl::usm::alloc::host);
}

TEST_F(Buffer, UseHostPtrGivesHostAccessorsTheUsersMemory) {
  sycl::buffer buffer(data, {sycl::property::buffer::use_host_ptr()});
  increment(queue, buffer);
  queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
  EXPECT_EQ(data, iota(4, 1));
  EXPECT_EQ(&buffer.get_host_access()[2], &data[2]);
}

TEST_F(Buffer, SubBuffersAndReinterpretationsShareItsData) {
  data.assign(128, 0);
  ints tail(64);
  {
    sycl::buffer<int, 2> grid(data.data(), {4, 32});
    sycl::buffer<int, 2> rows(grid, {2, 0}, {2, 32});
    auto flat_rows = rows.reinterpret<int, 1>();
    auto flat = grid.reinterpret<int>(sycl::range(128));
    EXPECT_TRUE(flat_rows.is_sub_buffer());
    rows.set_final_data(tail.data());
    increment(queue, flat_rows);
    increment(queue, flat);
  }
  EXPECT_EQ(ints(data.begin(), data.begin() + 64), ints(64, 1));
  EXPECT_EQ(ints(data.begin() + 64, data.end()), ints(64, 2));
  EXPECT_EQ(tail, ints(64, 2));
}

TEST_F(Buffer, ReinterpretingToAWiderAlignmentIsSafe) {
  alignas(64) int values[17] = {};
  {
    auto wide = sycl::buffer<int>(values + 1, 16).reinterpret<sycl::int16>();
    queue.submit([&](sycl::handler& cgh) {
      const sycl::accessor vectors(wide, cgh);
      cgh.single_task([=] { vectors[0] += 3; });
    });
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&sycl::host_accessor(wide)[0]) % 64, 0U);
  }
  EXPECT_EQ(ints(values + 1, values + 17), ints(16, 3));
}

TEST_F(Buffer, DisjointSubBuffersDoNotWaitForEachOther) {
  data.assign(64, 0);
  sycl::buffer whole(data);
  sycl::buffer<int> low(whole, 0, 32);
  sycl::buffer<int> high(whole, 32, 32);
  const sycl::host_accessor held(low);
  increment(queue, high).wait();
  EXPECT_EQ(content(high), ints(32, 1));
}

TEST_F(Buffer, MigratesBetweenContexts) {
  sycl::queue foreign(sycl::context(queue.get_device()), queue.get_device());
  sycl::buffer<int> buffer(1000);
  queue.fill(sycl::accessor(buffer), 0);
  for (int i = 0; i < 10; ++i) increment(i % 2 == 0 ? foreign : queue, buffer);
  EXPECT_EQ(content(buffer), ints(1000, 10));
}

TEST_F(Buffer, MayBeEmpty) {
  sycl::buffer<int> buffer(sycl::range(0));
  increment(queue, buffer);
  EXPECT_EQ(content(buffer), ints{});
}

TEST_F(Buffer, MisuseIsNamed) {
  sycl::buffer<int, 2> grid({4, 8});
  using part = sycl::buffer<int, 2>;
  part row(grid, {1, 0}, {1, 8});
  EXPECT_TRUE(throws(errc::invalid, "contiguous", [&] { part(grid, {0, 0}, {2, 4}); }));
  EXPECT_TRUE(throws(errc::invalid, "2x8 at offset 3,0", [&] { part(grid, {3, 0}, {2, 8}); }));
  EXPECT_TRUE(throws(errc::invalid, "from a sub-buffer", [&] { part(row, {0, 0}, {1, 1}); }));
  EXPECT_TRUE(throws(errc::invalid, "multiple of", [&] { queue.fill(sycl::accessor(row), 0); }));
  EXPECT_TRUE(
      throws(errc::invalid, "size in bytes", [&] { grid.reinterpret<char>(sycl::range(5)); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "range", [] { part({SIZE_MAX / 2, 4}); }));
}

TEST_F(Buffer, OneThatIsBoundToAContextWorksInAnother) {
  sycl::buffer bound(data, {sycl::property::buffer::context_bound(sycl::context())});
  increment(queue, bound);
  EXPECT_EQ(content(bound), iota(4, 1));
}

TEST_F(Buffer, ItsHostMemoryIsSharedUnderItsMutex) {
  std::mutex mutex;
  sycl::buffer shared(data, {sycl::property::buffer::use_mutex(mutex)});
  for (int round = 1; round <= 3; ++round) {
    std::unique_lock lock(mutex);
    const sycl::event done = increment(queue, shared);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_FALSE(is_complete(done));
    data[0] += 10;
    lock.unlock();
    done.wait();
    lock.lock();
    EXPECT_EQ(data, (ints{11 * round, 1 + round, 2 + round, 3 + round}));
  }
}

TEST_F(Buffer, ItsMutexIsFreeWhileACommandWaitsForOthers) {
  std::mutex mutex;
  sycl::buffer first(data, {sycl::property::buffer::use_mutex(mutex)});
  sycl::queue ordered(in_order);
  gate before(ordered);
  increment(ordered, first);
  increment(ordered, first);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  ASSERT_TRUE(mutex.try_lock());
  mutex.unlock();
  before.open();
  EXPECT_EQ(content(first), iota(4, 2));
}

TEST_F(Buffer, ItsMutexIsLockedWhileConstantDataIsRead) {
  std::mutex mutex;
  sycl::buffer<int> constant(std::as_const(data).data(), 4,
                             {sycl::property::buffer::use_mutex(mutex)});
  sycl::buffer<int> other(1);
  const sycl::host_accessor fellow_reader(other, sycl::read_only);
  bool was_free = true;
  queue
      .submit([&](sycl::handler& cgh) {
        const sycl::accessor first(constant, cgh, sycl::read_only_host_task),
            second(other, cgh, sycl::read_only_host_task);
        cgh.host_task([&] { was_free = std::unique_lock(mutex, std::try_to_lock).owns_lock(); });
      })
      .wait();
  EXPECT_FALSE(was_free);
}

TEST_F(Buffer, ThreadsShareAMutexAndAnInOrderQueue) {
  std::mutex mutex;
  sycl::queue ordered(in_order);
  const auto count = [&] {
    ints counter(1);
    sycl::buffer own(counter, {sycl::property::buffer::use_mutex(mutex)});
    for (int i = 0; i < 500; ++i) increment(ordered, own).wait();
    EXPECT_EQ(content(own), ints{500});
  };
  const std::jthread first(count), second(count);
}

TEST_F(Buffer, ExhaustedMemoryLeavesTheQueueWorking) {
  sycl::buffer<int> huge(std::size_t{1} << 48);
  EXPECT_TRUE(throws(errc::memory_allocation, "needs 1024 TiB", [&] { increment(queue, huge); }));
  sycl::buffer small(data);
  increment(queue, small);
  EXPECT_EQ(content(small), iota(4, 1));
}

} // namespace
} // namespace runtime_test
