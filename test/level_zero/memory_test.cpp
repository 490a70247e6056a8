// What the plugin asks of the driver for memory and copies.
#include "plugin_fixture.hpp"

#include <sys/mman.h>

#include <numeric>

namespace {

using testing::Each;

struct Engines : plugin_fixture {
  /// The commands on the compute and the copy engines, for a kernel and three copies.
  std::pair<int, int> round_trip() {
    std::uint32_t* const memory = allocate(192);
    const std::vector<std::uint32_t> ones(64, 1);
    CALL(piextUSMEnqueueMemcpy, queue, memory, ones.data(), 256, 0, nullptr, nullptr);
    launch_store(queue, memory + 64, 10);
    CALL(piextUSMEnqueueMemcpy, queue, memory + 128, memory + 64, 256, 0, nullptr, nullptr);
    const auto values = read(memory, 192);
    EXPECT_EQ(values[63], 1U);
    EXPECT_EQ(values[191], 73U);
    return {count("work.compute"), count("work.copy")};
  }
};

TEST_F(Engines, OnlyCopiesOverTheBusGoToTheCopyEngine) {
  start();
  EXPECT_EQ(round_trip(), std::pair(2, 2));
}

TEST_F(Engines, TheCopyEngineCanBeOff) {
  start({{"USE_COPY_ENGINE", "0"}});
  EXPECT_EQ(round_trip(), std::pair(4, 0));
}

TEST_F(Engines, ARangeChoosesAmongTheCopyEngines) {
  start({{"USE_COPY_ENGINE", "1:5"}});
  EXPECT_EQ(round_trip(), std::pair(2, 2));
}

TEST_F(Engines, ARangePastTheLastCopyEngineLeavesNone) {
  start({{"USE_COPY_ENGINE", "2:5"}});
  EXPECT_EQ(round_trip(), std::pair(4, 0));
}

TEST_F(Engines, ADeviceThatTakesNoModulesIsLeftOut) {
  without("modules");
  start();
  EXPECT_EQ(devices[1], nullptr);
}

struct Usm : plugin_fixture {
  void allocate_and_free_each_kind() {
    for (int round = 0; round < 50; ++round) {
      void* blocks[4] = {};
      CALL(piextUSMHostAlloc, context, 100, 0, &blocks[0]);
      CALL(piextUSMDeviceAlloc, context, devices[0], 100, 0, &blocks[1]);
      CALL(piextUSMSharedAlloc, context, devices[0], 100, 0, &blocks[2]);
      CALL(piextUSMReadOnlySharedAlloc, context, devices[0], 100, 0, &blocks[3]);
      pi_usm_allocation found{};
      CALL(piextUSMGetMemAllocInfo, context, blocks[3], &found);
      ASSERT_EQ(found.kind, PI_USM_SHARED);
      for (void* const each : blocks) CALL(piextUSMFree, context, each);
    }
  }
  std::array<std::int64_t, 4> calls() const {
    return {count("zeMemAllocHost"), count("zeMemAllocDevice"), count("zeMemAllocShared"),
            count("zeMemFree")};
  }
};

TEST_F(Usm, EachKindHasItsOwnPool) {
  start();
  allocate_and_free_each_kind();
  EXPECT_THAT(calls(), testing::ElementsAre(1, 1, 2, 0));
}

TEST_F(Usm, WithoutThePoolEachCallReachesTheDriver) {
  start({{"DISABLE_USM_ALLOCATOR", "1"}});
  allocate_and_free_each_kind();
  EXPECT_THAT(calls(), testing::ElementsAre(50, 50, 100, 200));
}

TEST_F(Usm, ASettingAppliesToItsKindAlone) {
  start({{"USM_ALLOCATOR", "1;32M;device:64"}});
  allocate_and_free_each_kind();
  EXPECT_THAT(calls(), testing::ElementsAre(1, 50, 2, 50));
}

TEST_F(Usm, AFreeAndAKernelsReleaseWaitForThePendingKernel) {
  start({{"DISABLE_USM_ALLOCATOR", "1"}});
  std::uint32_t *const out = allocate(64), *const unrelated = allocate(1);
  const pi_queue other = make_queue(devices[0]);
  hold(1);
  launch_store(other, out, 5);
  CALL(piextUSMFree, context, unrelated);
  EXPECT_EQ(count("zeMemFree") + count("zeKernelDestroy") + count("zeModuleDestroy"), 0);
  hold(0);
  CALL(piQueueFinish, other);
  for (const char* call : {"zeMemFree", "zeKernelDestroy", "zeModuleDestroy"})
    EXPECT_EQ(count(call), 1) << call;
  EXPECT_EQ(read(out, 64).back(), 68U);
}

TEST_F(Usm, AnAllocationReclaimsLargeDeferredFrees) {
  start({{"DISABLE_USM_ALLOCATOR", "1"}});
  std::uint32_t *const out = allocate(64), *const large = allocate(80 << 20);
  hold(1);
  launch_store(queue, out, 0);
  CALL(piextUSMFree, context, large);
  hold(0);
  allocate(1);
  EXPECT_EQ(count("zeMemFree"), 1);
}

TEST_F(Usm, FillsPageableMemory) {
  start();
  std::vector<std::uint32_t> values(100'000);
  const std::uint32_t pattern = 0x01020304;
  CALL(piextUSMEnqueueFill, queue, values.data(), &pattern, 4, values.size(), 0, nullptr, nullptr);
  CALL(piQueueFinish, queue);
  EXPECT_THAT(values, Each(pattern));
}

TEST_F(Usm, TwoBytePatternsReachTheDriverOnlyAtTheStartOfAWord) {
  start();
  std::uint32_t* const memory = allocate(2);
  const std::uint16_t first = 0x0102, second = 0x0304;
  CALL(piextUSMEnqueueFill, queue, memory, &first, 2, 4, 0, nullptr, nullptr);
  CALL(piextUSMEnqueueFill, queue, reinterpret_cast<char*>(memory) + 2, &second, 2, 2, 0, nullptr,
       nullptr);
  CALL(piextUSMEnqueueFill, queue, memory + 1, &second, 2, 1, 0, nullptr, nullptr);
  EXPECT_THAT(read(memory, 2), testing::ElementsAre(0x03040102, 0x01020304));
  EXPECT_EQ(count("zeCommandListAppendMemoryFill"), 2);
}

TEST_F(Usm, AdviceZeroClearsEachOtherAdvice) {
  start();
  void* shared = nullptr;
  CALL(piextUSMSharedAlloc, context, devices[0], 64, 0, &shared);
  CALL(piextUSMEnqueueMemAdvise, queue, shared, 64, 0, 0, nullptr, nullptr);
  EXPECT_EQ(count("zeCommandListAppendMemAdvise"), 3);
}

struct Regions : plugin_fixture {
  /// Copies three words of pageable memory, `pitch` bytes apart, next to each other on the device.
  void gather(std::size_t pitch) {
    void* const source = mmap(nullptr, 3 * pitch, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ASSERT_NE(source, MAP_FAILED);
    for (std::uint32_t row = 0; row < 3; ++row)
      static_cast<std::uint32_t*>(source)[row * pitch / 4] = row + 1;
    std::uint32_t* const memory = allocate(3);
    const pi_rect_copy column{memory, 4, 12, source, pitch, 3 * pitch, {4, 3, 1}};
    CALL(piextUSMEnqueueMemcpyRect, queue, &column, 0, nullptr, nullptr);
    EXPECT_THAT(read(memory, 3), testing::ElementsAre(1, 2, 3));
    munmap(source, 3 * pitch);
  }
  /// Of regions, and of rows without the one that reads the result.
  std::pair<int, int> copies() const {
    return {count("zeCommandListAppendMemoryCopyRegion"),
            count("zeCommandListAppendMemoryCopy") - 1};
  }
};

TEST_F(Regions, ARectangleIsOneCommand) {
  start();
  gather(8192);
  EXPECT_EQ(copies(), std::pair(1, 0));
}

TEST_F(Regions, NoneReachesOver4GiB) {
  start();
  gather(std::size_t{3} << 30);
  EXPECT_EQ(copies(), std::pair(1, 1));
}

TEST_F(Regions, AnOlderDriverGetsPageableMemoryWithGapsInRows) {
  without("updates");
  start();
  gather(8192);
  EXPECT_EQ(copies(), std::pair(0, 3));
}

// These also run on a driver whose devices cannot reach each other.
struct Peers : plugin_fixture {};

TEST_F(Peers, AQueueCopiesAndFillsTheOtherDevicesMemory) {
  start({}, 2);
  constexpr std::size_t words = 2'500'000; // Over one staging buffer.
  std::uint32_t *const here = allocate(words), *const there = allocate(words, devices[1]);
  std::vector<std::uint32_t> expected(words);
  std::iota(expected.begin(), expected.end(), 0);
  CALL(piextUSMEnqueueMemcpy, queue, here, expected.data(), 4 * words, 0, nullptr, nullptr);
  CALL(piextUSMEnqueueMemcpy, queue, there, here, 4 * words, 0, nullptr, nullptr);
  EXPECT_TRUE(read(there, words) == expected);
  const bool is_staged = std::getenv("ZE_TEST_DRIVER_WITHOUT") != nullptr;
  EXPECT_EQ(count("zeCommandListAppendMemoryCopy"), is_staged ? 6 : 3);

  const std::uint32_t seven = 7;
  CALL(piextUSMEnqueueFill, queue, there, &seven, 4, 8, 0, nullptr, nullptr);
  const pi_rect_copy columns{here, 12, 24, there, 8, 16, {4, 2, 1}};
  CALL(piextUSMEnqueueMemcpyRect, queue, &columns, 0, nullptr, nullptr);
  EXPECT_THAT(read(here, 5), testing::ElementsAre(7, 1, 2, 7, 4));
}

TEST_F(Peers, AContextAndAProgramOfADeviceServeItsParts) {
  start();
  pi_device parts[2] = {};
  CALL(piDevicePartition, devices[0], PI_PARTITION_NUMA, 0, nullptr, 2, parts, nullptr);
  std::uint32_t* const out = allocate(64, parts[1]);
  const pi_queue part = make_queue(parts[1]);
  launch_store(part, out, 1);
  CALL(piQueueFinish, part);
  EXPECT_EQ(read(out, 64).back(), 64U);
  pi_queue refused = nullptr;
  EXPECT_EQ(pi.piQueueCreate(context, devices[1], PI_QUEUE_DEFAULT, &refused),
            PI_ERROR_INVALID_VALUE);
}

} // namespace
