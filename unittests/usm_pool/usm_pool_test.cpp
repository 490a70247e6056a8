#include "common/usm_pool_set.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace pi::common {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

/// A device's memory. Its addresses are not mapped, so a pool that touches them crashes.
struct device_memory {
  std::size_t capacity = 1024 * mib;
  std::atomic<std::size_t> used = 0;
  std::atomic<std::size_t> calls = 0;
  std::atomic<std::uintptr_t> next = 256;
};

struct device_source : memory_source {
  explicit device_source(device_memory& memory) : memory(memory) {}
  void* allocate(std::size_t size) override {
    if (size > memory.capacity - memory.used) return nullptr;
    ++memory.calls;
    memory.used += size;
    return std::bit_cast<void*>(memory.next.fetch_add((size + 255) / 256 * 256));
  }
  void release(void*, std::size_t size) noexcept override { memory.used -= size; }
  device_memory& memory;
};

class UsmPool : public testing::Test {
protected:
  static constexpr pool_options options{256, 16 * mib};
  std::unique_ptr<memory_source> source() { return std::make_unique<device_source>(memory); }

  device_memory memory;
  usm_pool pool{source(), options};
};

TEST_F(UsmPool, ReusesFreedMemoryWithoutAskingTheSource) {
  for (int round = 0; round < 100; ++round)
    for (const std::size_t size : {std::size_t{4096}, 8 * mib})
      ASSERT_TRUE(pool.free(pool.allocate(size, 0)));
  EXPECT_EQ(memory.calls, 2u);
}

TEST_F(UsmPool, FreesOnlyTheStartOfALiveBlock) {
  for (const std::size_t size : {std::size_t{100}, mib}) {
    auto* const block = static_cast<char*>(pool.allocate(size, 0));
    EXPECT_FALSE(pool.free(block + 1));
    EXPECT_TRUE(pool.free(block));
    EXPECT_FALSE(pool.free(block));
    EXPECT_FALSE(pool.find(block));
  }
  EXPECT_FALSE(pool.free(nullptr));
  EXPECT_FALSE(pool.free(&memory));
}

TEST_F(UsmPool, KeepsNoMoreThanItsLimit) {
  std::vector<void*> blocks;
  for (int i = 0; i < 100; ++i) blocks.push_back(pool.allocate(mib, 0));
  for (void* block : blocks) pool.free(block);
  EXPECT_EQ(memory.used, options.cache_limit);
  pool.free(pool.allocate(100 * mib, 0));
  EXPECT_EQ(memory.used, options.cache_limit);
}

TEST_F(UsmPool, AllPoolsGiveMemoryBackBeforeAnAllocationFails) {
  usm_pool other{source(), options};
  other.free(other.allocate(8 * mib, 0));
  pool.free(pool.allocate(64, 0));
  EXPECT_NE(pool.allocate(memory.capacity, 0), nullptr);
  EXPECT_EQ(pool.allocate(1, 0), nullptr);
}

TEST_F(UsmPool, ASmallBlockFitsWhereItsSlabDoesNot) {
  memory.capacity = 1024;
  EXPECT_NE(pool.allocate(1000, 0), nullptr);
}

TEST_F(UsmPool, RefusesSizesThatWouldWrapAround) {
  EXPECT_EQ(pool.allocate(SIZE_MAX, 0), nullptr);
  EXPECT_EQ(pool.allocate(SIZE_MAX - 4096, 8192), nullptr);
  EXPECT_EQ(pool.allocate(1, std::size_t{1} << 63), nullptr);
}

TEST_F(UsmPool, RandomBlocksAreAlignedDisjointAndFound) {
  std::mt19937 random(1);
  std::map<char*, std::size_t> live;
  for (int step = 0; step < 20000; ++step) {
    if (live.size() > random() % 400) {
      const auto victim = std::next(live.begin(), static_cast<long>(random() % live.size()));
      ASSERT_TRUE(pool.free(victim->first));
      live.erase(victim);
      continue;
    }
    const std::size_t size = 1 + random() % (std::size_t{1} << random() % 21);
    const std::size_t alignment = std::size_t{1} << random() % 13;
    auto* const block = static_cast<char*>(pool.allocate(size, alignment));
    ASSERT_EQ(std::bit_cast<std::uintptr_t>(block) % std::max<std::size_t>(alignment, 64), 0u);
    const auto [at, is_new] = live.emplace(block, size);
    ASSERT_TRUE(is_new);
    ASSERT_TRUE(at == live.begin() || std::prev(at)->first + std::prev(at)->second <= block);
    ASSERT_TRUE(std::next(at) == live.end() || block + size <= std::next(at)->first);
    const auto found = pool.find(block + size - 1).value_or(usm_pool::block{});
    ASSERT_EQ(found.base, static_cast<void*>(block));
    ASSERT_EQ(found.size, size);
  }
  for (const auto& [block, size] : live) pool.free(block);
  pool.trim();
  EXPECT_EQ(memory.used, 0u);
}

TEST_F(UsmPool, ThreadsShareIt) {
  const auto churn = [&](unsigned seed) {
    std::mt19937 random(seed);
    std::array<void*, 16> held{};
    for (int step = 0; step < 10000; ++step) {
      void*& slot = held[random() % held.size()];
      EXPECT_EQ(pool.free(slot), slot != nullptr);
      slot = pool.allocate(std::size_t{1} << random() % 22, 0);
    }
    for (void* block : held) pool.free(block);
  };
  {
    const std::jthread a(churn, 1), b(churn, 2), c(churn, 3);
  }
  pool.trim();
  EXPECT_EQ(memory.used, 0u);
}

TEST_F(UsmPool, ASetKnowsEachKindAndReleasesAllWhenDestroyed) {
  {
    usm_pool_set set;
    set.add(PI_USM_HOST, nullptr, source(), options);
    set.add(PI_USM_SHARED, nullptr, source(), options);
    EXPECT_EQ(set.pool_for(PI_USM_DEVICE, nullptr), nullptr);
    auto* const block = static_cast<char*>(set.pool_for(PI_USM_SHARED, nullptr)->allocate(10, 0));
    EXPECT_EQ(set.find(block + 9).kind, PI_USM_SHARED);
    EXPECT_EQ(set.find(block + 10).kind, PI_USM_UNKNOWN);
  }
  EXPECT_EQ(memory.used, 0u);
}

} // namespace
} // namespace pi::common
