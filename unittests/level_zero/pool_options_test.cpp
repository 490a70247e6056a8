// The options of the USM pool that SYCL_PI_LEVEL_ZERO_USM_ALLOCATOR sets.
#include "common/usm_pool.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

namespace {

using namespace pi::common;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::size_t page = 4096, mib = 1 << 20;

struct PoolOptions : testing::Test {
  struct source : memory_source {
    explicit source(std::multiset<std::size_t>& held) : held(held) {}
    void* allocate(std::size_t size) override {
      held.insert(size);
      return std::aligned_alloc(page, size);
    }
    void release(void* memory, std::size_t size) noexcept override {
      held.erase(held.find(size));
      std::free(memory);
    }
    std::multiset<std::size_t>& held;
  };
  usm_pool make() { return {std::make_unique<source>(held), options}; }

  pool_options options{page, 64 * mib};
  std::multiset<std::size_t> held;
};

TEST_F(PoolOptions, ABlockOverThePooledSizeGoesStraightBack) {
  options.max_pooled_size = 1000;
  usm_pool pool = make();
  pool.free(pool.allocate(1001, 0));
  EXPECT_THAT(held, IsEmpty());
  pool.free(pool.allocate(1000, 0));
  EXPECT_THAT(held, ElementsAre(options.min_slab_size));
}

TEST_F(PoolOptions, TheCapacityCountsChunksOfOneSize) {
  options.capacity = 2;
  usm_pool pool = make();
  std::vector<void*> blocks;
  for (const std::size_t size : {mib, mib, mib, 2 * mib}) blocks.push_back(pool.allocate(size, 0));
  for (void* const each : blocks) pool.free(each);
  EXPECT_THAT(held, ElementsAre(mib, mib, 2 * mib));
}

TEST_F(PoolOptions, WithNoCapacityNotEvenASlabStays) {
  options.capacity = 0;
  options.min_slab_size = 2 * mib;
  usm_pool pool = make();
  void* const block = pool.allocate(8, 0);
  EXPECT_THAT(held, ElementsAre(2 * mib));
  pool.free(block);
  EXPECT_THAT(held, IsEmpty());
}

TEST_F(PoolOptions, WithoutSlabsBlocksAreApartButStillRecycled) {
  options.shares_slabs = false;
  usm_pool pool = make();
  void* const first = pool.allocate(8, 0);
  pool.allocate(8, 0);
  pool.free(first);
  EXPECT_THAT(held, ElementsAre(page, page));
  EXPECT_EQ(pool.allocate(100, 0), first);
}

} // namespace
