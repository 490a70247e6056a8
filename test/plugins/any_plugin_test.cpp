// What pi/entry_points.def promises of every plugin.
#include "plugin_fixture.hpp"

#include <chrono>
#include <cstring>
#include <random>
#include <thread>

namespace {

using bytes = std::vector<unsigned char>;

bytes random_bytes(std::size_t size) {
  bytes values(size);
  std::uint32_t state = size;
  for (auto* value = values.data(); size-- != 0;) *value++ = (state = state * 1664525 + 1) >> 24;
  return values;
}

struct AnyPlugin : plugin_fixture {
  ~AnyPlugin() override {
    for (void* pointer : allocations) pi.piextUSMFree(context.get(), pointer);
  }

  unsigned char* allocate(std::size_t size, pi_usm_kind kind = PI_USM_DEVICE,
                          std::size_t alignment = 0) {
    void* pointer = nullptr;
    if (kind == PI_USM_HOST) pi.piextUSMHostAlloc(context.get(), size, alignment, &pointer);
    if (kind == PI_USM_DEVICE)
      pi.piextUSMDeviceAlloc(context.get(), device, size, alignment, &pointer);
    if (kind == PI_USM_SHARED)
      pi.piextUSMSharedAlloc(context.get(), device, size, alignment, &pointer);
    return static_cast<unsigned char*>(allocations.emplace_back(pointer));
  }

  event_handle copy(const queue_handle& on, void* to, const void* from, std::size_t size,
                    pi_event after = nullptr) const {
    event_handle event;
    pi.piextUSMEnqueueMemcpy(on.get(), to, from, size, after ? 1 : 0, &after, event.out(pi));
    return event;
  }

  unsigned char* upload(const bytes& values) {
    auto* const memory = allocate(values.size());
    wait(copy(queue, memory, values.data(), values.size()));
    return memory;
  }

  bytes download(const void* memory, std::size_t size) const {
    bytes values(size);
    wait(copy(queue, values.data(), memory, size));
    return values;
  }

  pi_usm_allocation find(const void* pointer) const {
    pi_usm_allocation found;
    pi.piextUSMGetMemAllocInfo(context.get(), pointer, &found);
    return found;
  }

  std::vector<void*> allocations;
};
INSTANTIATE_TEST_SUITE_P(, AnyPlugin, testing::ValuesIn(devices_of()),
                         testing::PrintToStringParamName());

TEST_P(AnyPlugin, AnswersEveryQuery) {
#define NAME(name, value) name,
  for (const auto name : {PI_PLATFORM_INFOS(NAME)})
    EXPECT_NE(pi.text(GetParam().platform, name), "");
  for (const auto name : {PI_DEVICE_INFOS(NAME)}) {
    if (name == PI_DEVICE_INFO_PARTITIONS) continue; // It is optional.
    std::size_t size = 0;
    pi.piDeviceGetInfo(device, name, 0, nullptr, &size);
    EXPECT_GT(size, 1U) << name;
  }
  EXPECT_GT(pi.number(device, PI_DEVICE_INFO_COMPUTE_UNITS), 0U);
  EXPECT_THAT(pi.numbers(device, PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES), testing::SizeIs(3));
}

TEST_P(AnyPlugin, RefusesAnUnknownQueryAndTooLittleRoom) {
  char room = 0;
  EXPECT_TRUE(
      throws(errc::feature_not_supported, "", [&] { pi.number(device, pi_device_info(9999)); }));
  EXPECT_TRUE(throws(errc::invalid, "room",
                     [&] { pi.piDeviceGetInfo(device, PI_DEVICE_INFO_NAME, 1, &room, nullptr); }));
}

TEST_P(AnyPlugin, AllocationsAreAlignedAndKnownByAnyOfTheirAddresses) {
  for (const auto kind : {PI_USM_HOST, PI_USM_DEVICE, PI_USM_SHARED})
    for (const std::size_t size : {1, 1000, 300'000, 5'000'000})
      for (const std::size_t alignment : {0, 256, 65536}) {
        auto* const memory = allocate(size, kind, alignment);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % std::max(alignment, 64UL), 0U);
        EXPECT_THAT(find(memory + size - 1),
                    testing::FieldsAre(kind, kind == PI_USM_HOST ? nullptr : device, memory, size));
      }
  EXPECT_EQ(find(this).kind, PI_USM_UNKNOWN);
  EXPECT_EQ(find(nullptr).kind, PI_USM_UNKNOWN);
}

TEST_P(AnyPlugin, AbsurdAllocationsFailAndLeaveTheDeviceWorking) {
  for (const std::size_t size : {1UL << 50, SIZE_MAX / 2, SIZE_MAX})
    EXPECT_TRUE(throws(errc::memory_allocation, "", [&] { allocate(size); })) << size;
  EXPECT_TRUE(throws(errc::memory_allocation, "", [&] { allocate(8, PI_USM_DEVICE, 1UL << 63); }));
  EXPECT_TRUE(throws(errc::invalid, "power of two", [&] { allocate(8, PI_USM_DEVICE, 48); }));
  EXPECT_EQ(download(upload({1, 2, 3}), 3), (bytes{1, 2, 3}));
}

TEST_P(AnyPlugin, FreesOnlyTheStartOfALiveAllocation) {
  auto* const memory = allocate(100);
  const auto free = [&](void* pointer) { return pi.table().piextUSMFree(context.get(), pointer); };
  EXPECT_EQ(free(memory + 1), PI_ERROR_INVALID_VALUE);
  EXPECT_EQ(free(this), PI_ERROR_INVALID_VALUE);
  allocations.clear();
  EXPECT_EQ(free(memory), PI_SUCCESS);
  EXPECT_EQ(free(memory), PI_ERROR_INVALID_VALUE);
  EXPECT_EQ(find(memory).kind, PI_USM_UNKNOWN);
}

TEST_P(AnyPlugin, CopiesExactlyItsBytesAtAnySizeAndOffset) {
  for (const std::size_t size : {0, 1, 4097, 1'000'003, 40'000'001}) {
    const auto source = random_bytes(size + 3);
    bytes expected(size + 9, 7);
    auto* const memory = upload(expected);
    copy(queue, memory + 5, upload(source) + 3, size);
    std::copy(source.begin() + 3, source.end(), expected.begin() + 5);
    EXPECT_TRUE(download(memory, expected.size()) == expected) << size;
  }
}

TEST_P(AnyPlugin, FillsWithPatternsOfAnySize) {
  for (const auto& pattern :
       {bytes(8), random_bytes(1), random_bytes(4), random_bytes(13), random_bytes(9000)})
    for (const std::size_t size : {0, 100, 1'000'000, pattern.size() == 13 ? 40'000'000 : 9000}) {
      const std::size_t count = size / pattern.size();
      bytes expected(size + 16, 7);
      auto* const memory = upload(expected);
      pi.piextUSMEnqueueFill(queue.get(), memory + 8, bytes(pattern).data(), pattern.size(), count,
                             0, nullptr, nullptr);
      for (std::size_t i = 0; i < count; ++i)
        std::memcpy(&expected[8 + i * pattern.size()], pattern.data(), pattern.size());
      EXPECT_TRUE(download(memory, expected.size()) == expected)
          << pattern.size() << " x " << count;
    }
}

TEST_P(AnyPlugin, CopiesRectangles) {
  for (const auto [width, rows, slices] :
       {std::array{3UL, 2UL, 1UL}, {1001, 37, 9}, {300'000, 1, 2}}) {
    const std::size_t from_row = width + 3, from_slice = from_row * (rows + 1);
    const std::size_t to_row = width + 8, to_slice = to_row * rows;
    const auto source = random_bytes(from_slice * slices);
    bytes expected(to_slice * slices, 7);
    auto* const memory = upload(expected);
    const pi_rect_copy rect{
        memory, to_row, to_slice, source.data(), from_row, from_slice, {width, rows, slices}};
    pi.piextUSMEnqueueMemcpyRect(queue.get(), &rect, 0, nullptr, nullptr);
    for (std::size_t slice = 0; slice < slices; ++slice)
      for (std::size_t row = 0; row < rows; ++row)
        std::copy_n(&source[slice * from_slice + row * from_row], width,
                    &expected[slice * to_slice + row * to_row]);
    EXPECT_TRUE(download(memory, expected.size()) == expected) << width;
  }
}

TEST_P(AnyPlugin, EventsOrderCommandsAcrossQueues) {
  constexpr std::size_t size = 200'000, hops = 100;
  const queue_handle queues[] = {queue, make_queue(), make_queue(PI_QUEUE_TRANSFER)};
  const auto source = random_bytes(size);
  auto* const memory = upload(bytes(size * (hops + 1)));
  std::mt19937 random(1);
  auto last = copy(queue, memory, source.data(), size);
  for (std::size_t hop = 0; hop < hops; ++hop)
    last = copy(queues[random() % 3], memory + (hop + 1) * size, memory + hop * size, size,
                last.get());
  const pi_event after = last.get();
  pi.piextUSMEnqueuePrefetch(queue.get(), allocate(64, PI_USM_SHARED), 64, 1, &after, nullptr);
  EXPECT_TRUE(download(memory + hops * size, size) == source);
  EXPECT_EQ(status(last), PI_EVENT_COMPLETE);
}

TEST_P(AnyPlugin, WorkEndsWithNoWaitAndOutlivesItsQueue) {
  const auto source = random_bytes(1 << 20);
  auto* const memory = allocate(source.size());
  const auto event = copy(make_queue(), memory, upload(source), source.size());
  while (status(event) != PI_EVENT_COMPLETE) std::this_thread::yield();
  EXPECT_TRUE(download(memory, source.size()) == source);
  finish();
  pi_bool is_idle = 0;
  pi.piextQueueIsIdle(queue.get(), &is_idle);
  EXPECT_TRUE(is_idle);
}

TEST_P(AnyPlugin, ProfilesOnTheMonotonicClock) {
  constexpr std::size_t size = 1 << 22;
  const auto now = [] {
    return std::uint64_t(std::chrono::steady_clock::now().time_since_epoch().count());
  };
  auto* const memory = allocate(2 * size);
  const auto profiled = make_queue(PI_QUEUE_PROFILING);
  for (const auto count : {size, 64UL}) {
    const auto before = now();
    const auto event = copy(profiled, memory, memory + size, count);
    std::vector times{before};
    for (const auto name : {PI_PROFILING_INFOS(NAME)})
      times.push_back(pi.number(event.get(), name));
    times.push_back(now() + 1'000'000); // A device's clock is matched to ours only roughly.
    EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  }
  EXPECT_TRUE(throws(errc::invalid, "PROFILING_INFO_NOT_AVAILABLE", [&] {
    pi.number(copy(queue, memory, memory + size, 1).get(), PI_PROFILING_END);
  }));
}

TEST_P(AnyPlugin, RefusesGarbageAsABinary) {
  const auto garbage = random_bytes(500);
  program_handle program;
  EXPECT_TRUE(throws(errc::build, "", [&] {
    pi.piProgramCreateWithBinary(context.get(), device, garbage.data(), garbage.size(),
                                 program.out(pi));
  }));
}

TEST_P(AnyPlugin, ThreadsShareAQueue) {
  constexpr std::size_t size = 70'000;
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 6; ++thread)
    threads.emplace_back([&, memory = allocate(size)] {
      for (unsigned char value = 1; value < 200; ++value) {
        const std::size_t count = value % 2 == 0 ? size : 10;
        pi.piextUSMEnqueueFill(queue.get(), memory, &value, 1, count, 0, nullptr, nullptr);
        ASSERT_EQ(download(memory + count - 1, 1)[0], value);
      }
    });
}

} // namespace
