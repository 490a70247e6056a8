#include "common.hpp"

#include <algorithm>

namespace runtime_test {
namespace {

using sycl::access_mode;
using sycl::handler;

struct Accessor : testing::Test {
  sycl::queue queue;
  ints data = iota(24);
  sycl::buffer<int, 3> cube{data.data(), {2, 3, 4}};
  sycl::buffer<int> line = cube.reinterpret<int, 1>();
};

TEST_F(Accessor, ARangeAndOffsetApplyToSubscriptsAndIteratorsButNotThePointer) {
  sycl::buffer<int> seen(4);
  queue.submit([&](handler& cgh) {
    const sycl::accessor part(cube, cgh, {2, 2, 2}, {0, 1, 1}, sycl::read_only);
    const sycl::accessor out(seen, cgh, sycl::write_only, sycl::no_init);
    cgh.single_task([=] {
      out[0] = part[1][0][1];
      out[1] = part[{1, 1, 0}];
      out[2] = *part.rbegin();
      out[3] = part.get_multi_ptr<sycl::access::decorated::no>()[5];
    });
  });
  EXPECT_EQ(content(seen), (ints{18, 21, 22, 5}));
  const sycl::host_accessor part(cube, {2, 2, 2}, {0, 1, 1});
  std::sort(part.begin(), part.end(), std::greater());
  EXPECT_EQ(ints(part.cbegin(), part.cend()), (ints{22, 21, 18, 17, 10, 9, 6, 5}));
}

TEST_F(Accessor, ARangedNoInitKeepsTheOtherElements) {
  queue.submit([&](handler& cgh) {
    const sycl::accessor part(cube, cgh, {2, 1, 2}, {0, 2, 2}, sycl::write_only, sycl::no_init);
    cgh.parallel_for(part.get_range(), [=](sycl::id<3> i) { part[i] = -1; });
  });
  ints expected = iota(24);
  for (const int place : {10, 11, 22, 23}) expected[place] = -1;
  EXPECT_EQ(content(cube), expected);
}

TEST_F(Accessor, IsFoundAnywhereInAFunctionObject) {
  struct kernel {
    char padding;
    sycl::accessor<const int> in[2];
    sycl::accessor<int> unused;
    sycl::accessor<int, 0> out;
    void operator()() const { out = in[0][0] * 100 + in[1][0] + (unused.empty() ? padding : 0); }
  };
  sycl::buffer<int> result(1);
  queue.submit([&](handler& cgh) {
    const sycl::accessor<int> writable(line, cgh, 1, 7);
    cgh.single_task(kernel{1, {{line, cgh, 1, 5}, writable}, {}, {result, cgh}});
  });
  EXPECT_EQ((sycl::host_accessor<int, 0>(result)), 508);
}

TEST_F(Accessor, APlaceholderWorksOnceRequired) {
  const sycl::accessor values(line);
  EXPECT_TRUE(values.is_placeholder());
  const auto run = [&](bool is_required) {
    queue.submit([&](handler& cgh) {
      cgh.single_task([=] { ++values[0]; });
      if (is_required) cgh.require(values);
    });
  };
  run(true);
  EXPECT_TRUE(throws(errc::kernel_argument, "handler::require", [&] { run(false); }));
  run(true);
  EXPECT_EQ(content(line)[0], 2);
}

TEST_F(Accessor, TheFormsOfSycl121Work) {
  using sycl::access::target;
  sycl::buffer<int> sum(1);
  sum.get_access<access_mode::discard_write>()[0] = 0;
  queue.submit([&](handler& cgh) {
    const auto in = line.get_access<access_mode::read, target::constant_buffer>(cgh);
    const auto out = sum.get_access<access_mode::atomic>(cgh);
    const sycl::accessor<int, 1, access_mode::read_write, target::local> tile(8, cgh);
    cgh.parallel_for(sycl::nd_range<1>(24, 8), [=](sycl::nd_item<1> item) {
      tile[item.get_local_id()] = in[item.get_global_id()];
      item.barrier();
      out[0].fetch_add(tile[7 - item.get_local_id(0)]);
    });
  });
  EXPECT_EQ(sum.get_access<access_mode::read>()[0], 276);
}

TEST_F(Accessor, LocalAccessorsAreApartAndAligned) {
  struct alignas(64) wide {
    int value;
  };
  queue.submit([&](handler& cgh) {
    const sycl::local_accessor<char, 0> flag(cgh);
    const sycl::local_accessor<wide, 2> tile({2, 3}, cgh);
    const sycl::accessor out(line, cgh);
    EXPECT_EQ(tile.size(), 6U);
    EXPECT_NE(tile, (sycl::local_accessor<wide, 2>({2, 3}, cgh)));
    cgh.parallel_for(sycl::nd_range<2>({2, 3}, {2, 3}), [=](sycl::nd_item<2> item) {
      const auto place = item.get_local_linear_id();
      tile[item.get_local_id()].value = static_cast<int>(place);
      if (place == 0) flag = 10;
      sycl::group_barrier(item.get_group());
      out[place] = flag + tile.rbegin()[place].value +
                   static_cast<int>(reinterpret_cast<std::uintptr_t>(&tile[0][0]) % 64);
    });
  });
  const ints result = content(line);
  EXPECT_EQ(ints(result.begin(), result.begin() + 6), (ints{15, 14, 13, 12, 11, 10}));
}

TEST_F(Accessor, HostTasksSeeAndChangeWhatKernelsDo) {
  increment(queue, line);
  queue.submit([&](handler& cgh) {
    const sycl::accessor values(line, cgh, sycl::read_write_host_task);
    cgh.host_task([=] { std::reverse(values.begin(), values.end()); });
  });
  increment(queue, line);
  const ints result = content(line);
  EXPECT_EQ(ints(result.rbegin(), result.rend()), iota(24, 2));
}

TEST_F(Accessor, AHostAccessorHoldsBackOnlyWhatConflicts) {
  sycl::event writer;
  {
    const sycl::host_accessor reading(line, sycl::read_only);
    ints copy(24);
    queue.copy(sycl::accessor(line, sycl::read_only), copy.data()).wait();
    EXPECT_EQ(copy, iota(24));
    writer = increment(queue, line);
    EXPECT_FALSE(is_complete(writer));
    EXPECT_EQ(reading[0], 0);
  }
  writer.wait();
  EXPECT_EQ(content(line), iota(24, 1));
}

TEST_F(Accessor, AThreadsHostAccessorsDoNotWaitForEachOther) {
  increment(queue, line);
  sycl::event writer;
  {
    const sycl::host_accessor first(line, 4);
    {
      const sycl::host_accessor second(line);
      second[20] = first[0];
    }
    writer = increment(queue, line);
    EXPECT_FALSE(is_complete(writer));
  }
  EXPECT_EQ(content(line)[20], 2);
}

TEST_F(Accessor, ExplicitCopiesAndFillsFollowTheRanges) {
  sycl::buffer<int, 2> grid({3, 5});
  queue.fill(sycl::accessor(grid), 0);
  queue.fill(sycl::accessor(grid, {3, 1}, {0, 4}), -1);
  queue.copy(sycl::accessor(cube, {2, 2, 2}, {0, 1, 1}, sycl::read_only),
             sycl::accessor(grid, {3, 3}, {0, 0}, sycl::write_only));
  const ints column{70, 80};
  queue.copy(column.data(), sycl::accessor(grid, {2, 1}, {1, 3}));
  EXPECT_EQ(content(grid), (ints{5, 6, 9, 0, -1, 10, 17, 18, 70, -1, 21, 22, 0, 80, -1}));

  const std::shared_ptr<int[]> corner(new int[4]);
  queue.copy(sycl::accessor(grid, {2, 2}, {1, 2}), corner).wait();
  EXPECT_EQ(ints(corner.get(), corner.get() + 4), (ints{18, 70, 0, 80}));
}

TEST_F(Accessor, MisuseIsNamed) {
  EXPECT_TRUE(throws(errc::invalid, "range 20 at offset 5 does not fit in a buffer of range 24",
                     [&] { sycl::accessor(line, 20, 5); }));
  EXPECT_TRUE(
      throws(errc::invalid, "does not fit", [&] { sycl::host_accessor(line, 2, SIZE_MAX); }));
  EXPECT_TRUE(throws(errc::invalid, "no_init",
                     [&] { sycl::accessor(line, sycl::read_only, sycl::no_init); }));
  EXPECT_TRUE(throws(errc::invalid, "destination only",
                     [&] { queue.copy(sycl::accessor(line, 8), sycl::accessor(line, 4, 8)); }));

  sycl::accessor<int> dangling;
  {
    int value = 0;
    sycl::buffer<int> brief(&value, 1);
    dangling = sycl::accessor(brief);
  }
  EXPECT_TRUE(throws(errc::invalid, "destroyed", [&] { queue.fill(dangling, 1); }));
}

TEST_F(Accessor, OneOfNoDimensionsToAnEmptyBufferIsEmpty) {
  sycl::buffer<int> empty(0);
  EXPECT_TRUE((sycl::host_accessor<int, 0>(empty).empty()));
}

} // namespace
} // namespace runtime_test
