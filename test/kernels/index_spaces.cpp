// Ids, work-groups, local memory and pointers.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <numeric>

using testing::ElementsAre;

namespace {

class IndexSpaces : public kernel_test {
protected:
  template <int D>
  void expect_each_item_runs_once(sycl::range<D> extent) {
    auto* const seen = shared<sycl::id<D>>(extent.size());
    int* const runs = shared<int>(extent.size());
    q.parallel_for(extent, [=](sycl::item<D> it) {
       seen[it.get_linear_id()] = it;
       runs[it.get_linear_id()] += it.get_range() == extent ? 1 : 100;
     }).wait();
    for (std::size_t i = 0; i < extent.size(); ++i) {
      ASSERT_EQ(runs[i], 1) << i;
      ASSERT_TRUE(seen[i] == sycl::detail::delinearize(i, extent)) << i;
    }
  }

  template <int D>
  void expect_consistent_ids(sycl::range<D> groups, sycl::range<D> local) {
    struct view {
      sycl::id<D> global, local, group;
      std::size_t position, sub_group, lane, lanes, max_lanes, sub_groups;
      bool ranges_agree;
    };
    const sycl::id<D> offset = sycl::id<D>() + 7;
    const sycl::nd_range<D> space(groups * local, local, offset);
    const std::size_t count = space.get_global_range().size();
    auto* const views = shared<view>(count);
    q.parallel_for(space, [=](sycl::nd_item<D> it) {
       const sycl::sub_group sg = it.get_sub_group();
       views[it.get_global_linear_id()] = {it.get_global_id(),
                                           it.get_local_id(),
                                           it.get_group().get_group_id(),
                                           it.get_local_linear_id(),
                                           sg.get_group_linear_id(),
                                           sg.get_local_linear_id(),
                                           sg.get_local_linear_range(),
                                           sg.get_max_local_range()[0],
                                           sg.get_group_linear_range(),
                                           it.get_nd_range() == space &&
                                               it.get_group_range() == groups};
     }).wait();
    for (std::size_t i = 0; i < count; ++i) {
      const view& v = views[i];
      const sycl::id<D> index = sycl::detail::delinearize(i, groups * local);
      ASSERT_TRUE(v.ranges_agree && v.global == index + offset) << i;
      ASSERT_TRUE(v.local == index % local && v.group == index / local) << i;
      ASSERT_EQ(v.sub_group * v.max_lanes + v.lane, v.position) << i;
      ASSERT_EQ(v.lanes, std::min(v.max_lanes, local.size() - v.sub_group * v.max_lanes)) << i;
      ASSERT_EQ(v.sub_groups, (local.size() + v.max_lanes - 1) / v.max_lanes) << i;
    }
  }
};

TEST_F(IndexSpaces, RangeAndIdDoArithmeticOnEachDimension) {
  constexpr sycl::id a{6, 9};
  static_assert(a + sycl::range{1, 2} == sycl::id{7, 11});
  static_assert(20 - a * 2 == sycl::id{8, 2});
  static_assert((a > 7) == sycl::id{0, 1});
  static_assert(sycl::id<1>(3) * 0.5 == 1.5 && sycl::id<1>(3) == 3);
  static_assert(sycl::range{2, 3, 4}.size() == 24 && sycl::range<2>().size() == 0);
  static_assert(sycl::detail::delinearize(23, sycl::range{2, 3, 5}) == sycl::id{1, 1, 3});
  static_assert(!std::is_convertible_v<sycl::id<2>, std::size_t>);

  sycl::id b = a;
  b %= {4, 5};
  EXPECT_TRUE(b++ == sycl::id(2, 4));
  EXPECT_TRUE((b <<= 1) == sycl::id(6, 10));
}

TEST_F(IndexSpaces, EachItemOfARangeRunsOnce) {
  for (const std::size_t n : {0, 1, 17, 100'003}) expect_each_item_runs_once(sycl::range(n));
  for (const std::size_t n : {1, 3, 131}) expect_each_item_runs_once(sycl::range(37, n));
  for (const std::size_t n : {1, 19}) expect_each_item_runs_once(sycl::range(5, 7, n));
}

TEST_F(IndexSpaces, AKernelMayTakeAnIntegerAGenericItemOrAnOffset) {
  int* const out = shared<int>(5);
  q.parallel_for(5, [=](int i) { out[i] = i; }).wait();
  q.parallel_for(5, [=](auto it) { out[it] += 10 * it.get_range(0); }).wait();
  q.submit([&](sycl::handler& cgh) {
     cgh.parallel_for(sycl::range(2), sycl::id(3), [=](sycl::item<1> it) {
       out[it] = 100 * it.get_offset() + it.get_linear_id();
     });
   }).wait();
  EXPECT_THAT(elements(out, 5), ElementsAre(50, 51, 52, 300, 301));
}

TEST_F(IndexSpaces, TheIdsOfAnNdRangeAgree) {
  for (const std::size_t n : {1, 37, 128}) expect_consistent_ids(sycl::range(5), sycl::range(n));
  expect_consistent_ids(sycl::range(3, 2), sycl::range(7, 5));
  expect_consistent_ids(sycl::range(3, 2), sycl::range(4, 32));
  expect_consistent_ids(sycl::range(2, 3, 2), sycl::range(3, 5, 6));
}

TEST_F(IndexSpaces, GroupCopiesAndBarriersOrderLocalMemory) {
  constexpr std::size_t local = 37, tile = 100, groups = 3;
  const int* const in = random<int>(2 * groups * tile, 0, 999);
  int* const out = shared<int>(groups * tile);
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<int> memory(tile, cgh);
     cgh.parallel_for(sycl::nd_range<1>(groups * local, local), [=](sycl::nd_item<1> it) {
       const sycl::decorated_local_ptr<int> shared_tile = memory;
       const std::size_t first = it.get_group(0) * tile;
       const sycl::decorated_global_ptr<const int> source(in + 2 * first);
       it.wait_for(it.async_work_group_copy(shared_tile, source, tile, 2));
       for (std::size_t i = it.get_local_id(0); i < tile / 2; i += local) {
         std::swap(shared_tile[i], shared_tile[tile - 1 - i]);
       }
       sycl::group_barrier(it.get_group(), sycl::memory_scope::device);
       it.get_group()
           .async_work_group_copy(sycl::decorated_global_ptr<int>(out + first), shared_tile, tile)
           .wait();
     });
   }).wait();
  for (std::size_t i = 0; i < groups * tile; ++i) {
    ASSERT_EQ(out[i], in[2 * (i / tile * tile + tile - 1 - i % tile)]) << i;
  }
}

TEST_F(IndexSpaces, AMultiPtrWidensImplicitlyAndNarrowsByACast) {
  using global = sycl::raw_global_ptr<int>;
  static_assert(std::is_convertible_v<global, sycl::decorated_global_ptr<const int>>);
  static_assert(!std::is_constructible_v<global, sycl::raw_global_ptr<const int>>);
  static_assert(!std::is_convertible_v<sycl::raw_generic_ptr<int>, global>);
  static_assert(!std::is_convertible_v<int*, global>);

  int values[] = {1, 2, 3};
  const sycl::raw_global_ptr<void> untyped = global(values);
  sycl::raw_generic_ptr<int> generic;
  EXPECT_TRUE(generic == nullptr && untyped > nullptr);
  generic = static_cast<global>(untyped) + 1;
  EXPECT_EQ(*generic++, 2);
  EXPECT_EQ(static_cast<global>(generic) - global(values), 2);
}

TEST_F(IndexSpaces, ACastToTheWrongAddressSpaceGivesNull) {
  constexpr auto no = sycl::access::decorated::no;
  const auto spaces_of = [](int* address) {
    const sycl::raw_generic_ptr<int> generic(address);
    return (sycl::address_space_cast<sycl::addrspace_global, no>(address) == address ? 1 : 0) +
           (sycl::khr::dynamic_addrspace_cast<sycl::addrspace_local>(generic) == address ? 2 : 0) +
           (static_cast<sycl::raw_private_ptr<int>>(generic) != nullptr ? 4 : 0);
  };
  int* const out = shared<int>(6);
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<int> local(1, cgh);
     cgh.parallel_for(sycl::nd_range<1>(3, 3), [=](sycl::nd_item<1> it) {
       int own = 0;
       int* const addresses[] = {out, &local[0], &own};
       // The JIT can tell the first three, and the device must tell the others.
       if (it.get_group().leader())
         for (int i = 0; i < 3; ++i) out[i] = spaces_of(addresses[i]);
       out[3 + it.get_local_id(0)] = spaces_of(addresses[it.get_local_id(0)]);
     });
   }).wait();
  EXPECT_EQ(elements(out, 6), std::vector({1, 2, 4, 1, 2, 4}));
}

} // namespace
