// sycl::reduction in each form.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <algorithm>
#include <numeric>

namespace {

const sycl::property_list initialize{sycl::property::reduction::initialize_to_identity()};

/// A type with no default constructor, whose operation has no identity.
struct interval {
  interval(int from, int to) : low(from), high(to) {}
  bool operator==(const interval&) const = default;
  int low, high;
};
constexpr auto hull = [](interval a, interval b) {
  return interval(sycl::min(a.low, b.low), sycl::max(a.high, b.high));
};

class Reductions : public kernel_test {
protected:
  /// Weighs each value by its position, so that a wrong, missed or repeated id shows.
  template <class Space, class Position>
  void expect_each_item_counts_once(Space space, std::size_t count, Position position_of) {
    const auto* const in = random<std::uint64_t>(count, 1, 1000);
    auto* const sum = shared<std::uint64_t>(1, 7);
    q.parallel_for(space, sycl::reduction(sum, sycl::plus<>()), [=](auto it, auto& total) {
       total += in[position_of(it)] * (position_of(it) + 1);
     }).wait();
    std::uint64_t expected = 7;
    for (std::size_t i = 0; i < count; ++i) expected += in[i] * (i + 1);
    EXPECT_EQ(*sum, expected) << count << " items";
  }
  template <int D>
  void expect_each_item_counts_once(sycl::range<D> extent) {
    expect_each_item_counts_once(extent, extent.size(),
                                 [](sycl::item<D> it) { return it.get_linear_id(); });
  }
  template <int D>
  void expect_each_item_counts_once(sycl::range<D> groups, sycl::range<D> local) {
    expect_each_item_counts_once(sycl::nd_range<D>(groups * local, local), (groups * local).size(),
                                 [](sycl::nd_item<D> it) { return it.get_global_linear_id(); });
  }

  template <std::size_t Bins, class Space>
  void expect_histogram(Space space, std::size_t count) {
    const int* const in = random<int>(count, 0, Bins - 1);
    int* const bins = shared<int>(Bins, 1);
    q.parallel_for(space, sycl::reduction(sycl::span<int, Bins>(bins, Bins), sycl::plus<>()),
                   [=](auto it, auto& histogram) {
                     if constexpr (std::is_same_v<Space, sycl::range<1>>) {
                       ++histogram[in[it]];
                     } else {
                       histogram[in[it.get_global_id(0)]] += 1;
                     }
                   })
        .wait();
    std::vector<int> expected(Bins, 1);
    for (std::size_t i = 0; i < count; ++i) ++expected[in[i]];
    EXPECT_EQ(elements(bins, Bins), expected);
  }
};

TEST_F(Reductions, EachItemOfARangeCountsOnce) {
  for (const std::size_t n : {0, 1, 15, 16, 257, 4099, 1'500'007}) {
    expect_each_item_counts_once(sycl::range(n));
  }
  for (const std::size_t n : {0, 1, 3, 16, 1201})
    expect_each_item_counts_once(sycl::range(1009, n));
  for (const std::size_t n : {0, 1, 131}) expect_each_item_counts_once(sycl::range(101, n, 97));
}

TEST_F(Reductions, EachItemOfAnNdRangeCountsOnce) {
  for (const std::size_t n : {0, 1, 3, 20'011}) {
    expect_each_item_counts_once(sycl::range(n), sycl::range(37));
  }
  expect_each_item_counts_once(sycl::range(101, 67), sycl::range(4, 16));
  expect_each_item_counts_once(sycl::range(17, 1, 331), sycl::range(3, 5, 2));
}

TEST_F(Reductions, SeveralOfDifferentTypesRunAtOnce) {
  constexpr std::size_t n = 10'007;
  const int* const in = random<int>(n, -1000, 1000);
  auto* const sum = shared<double>(1, 99);
  auto* const least = shared<short>(1, 5);
  auto* const parity = shared<int>(1, 3);
  auto* const found = shared<bool>(1, false);
  q.parallel_for(n, sycl::reduction(sum, sycl::plus<>(), initialize),
                 sycl::reduction(least, sycl::minimum<short>()),
                 sycl::reduction(parity, sycl::bit_xor<>()),
                 sycl::reduction(found, sycl::logical_or<>()),
                 [=](sycl::id<1> i, auto& total, auto& low, auto& bits, auto& any) {
                   total += in[i];
                   low.combine(static_cast<short>(in[i]));
                   bits ^= in[i];
                   any.combine(i == n - 1);
                 })
      .wait();
  EXPECT_EQ(*sum, std::accumulate(in, in + n, 0));
  EXPECT_EQ(*least, *std::min_element(in, in + n));
  EXPECT_EQ(*parity, std::accumulate(in, in + n, 3, std::bit_xor<>()));
  EXPECT_TRUE(*found);
}

TEST_F(Reductions, AnEmptyRangeStillInitializesTheVariable) {
  auto* const product = shared<float>(1, 9);
  q.parallel_for(0, sycl::reduction(product, sycl::multiplies<>(), initialize),
                 [](sycl::id<1>, auto& total) { total *= 2; })
      .wait();
  EXPECT_EQ(*product, 1);
}

TEST_F(Reductions, AnOperationNeedsNoIdentity) {
  for (const int n : {0, 1, 100'000}) {
    auto* const bounds = shared(1, interval(50, 60));
    q.parallel_for(n, sycl::reduction(bounds, hull), [](int i, auto& total) {
       if (i % 1000 == 0) total.combine(interval(i + 55, i + 70));
     }).wait();
    EXPECT_EQ(*bounds, interval(50, n == 0 ? 60 : (n - 1) / 1000 * 1000 + 70));
  }
}

TEST_F(Reductions, ABufferTakesAGivenIdentity) {
  interval bounds(-5, 5);
  {
    sycl::buffer<interval> buffer(&bounds, 1);
    q.submit([&](sycl::handler& cgh) {
      cgh.parallel_for(1000, sycl::reduction(buffer, cgh, interval(9999, 0), hull, initialize),
                       [](int i, auto& total) {
                         total.combine(interval(i + 3, i + 3)).combine(total.identity());
                       });
    });
  }
  EXPECT_EQ(bounds, interval(3, 1002));
}

TEST_F(Reductions, ASpanIsAnArrayOfReductions) {
  expect_histogram<3>(sycl::range(10'007), 10'007);
  expect_histogram<1000>(sycl::range(600'011), 600'011);
  expect_histogram<100>(sycl::nd_range<1>(37 * 1001, 37), 37 * 1001);
}

TEST_F(Reductions, TheKernelKeepsItsLocalMemoryAndGroupAlgorithms) {
  constexpr std::size_t local = 48, groups = 5003;
  auto* const sum = shared<std::size_t>(1);
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<std::size_t> tile(local, cgh);
     cgh.parallel_for(sycl::nd_range<1>(groups * local, local),
                      sycl::reduction(sum, sycl::plus<>()), [=](sycl::nd_item<1> it, auto& total) {
                        tile[it.get_local_id()] = it.get_group(0);
                        const int size = sycl::reduce_over_group(it.get_group(), 1, sycl::plus<>());
                        sycl::group_barrier(it.get_group());
                        total += tile[size - 1 - it.get_local_id()] + it.get_group_range(0);
                      });
   }).wait();
  EXPECT_EQ(*sum, local * (groups * (groups - 1) / 2 + groups * groups));
}

TEST_F(Reductions, AFloatSumIsAccurateAndTheSameEveryTime) {
  constexpr std::size_t n = 1 << 25;
  auto* const sums = shared<float>(4);
  for (int run = 0; run < 4; ++run) {
    q.parallel_for(n, sycl::reduction(sums + run, sycl::plus<>()),
                   [](std::size_t i, auto& total) { total += 0.1F * static_cast<float>(i % 3); });
  }
  q.wait();
  EXPECT_NEAR(sums[0], 0.1 * n, 1e-4 * 0.1 * n);
  EXPECT_THAT(elements(sums, 4), testing::Each(sums[0]));
}

TEST_F(Reductions, MisuseIsRefusedAndChangesNothing) {
  auto* const bounds = shared(1, interval(1, 2));
  EXPECT_TRUE(support::throws(sycl::errc::invalid, "identity",
                              [&] { sycl::reduction(bounds, hull, initialize); }));
  EXPECT_TRUE(support::throws(sycl::errc::invalid, "null",
                              [] { sycl::reduction(static_cast<int*>(nullptr), sycl::plus<>()); }));
  EXPECT_TRUE(support::throws(sycl::errc::invalid, "one element", [&] {
    sycl::buffer<int> two(2);
    q.submit([&](sycl::handler& cgh) { sycl::reduction(two, cgh, sycl::plus<>()); });
  }));

  int* const sum = shared<int>(1, 4);
  const auto launch = [&](auto space) {
    q.parallel_for(space, sycl::reduction(sum, sycl::plus<>(), initialize), [](auto, auto& total) {
       ++total;
     }).wait();
  };
  for (const std::size_t local : {0, 7, 1 << 20}) {
    EXPECT_TRUE(support::throws(sycl::errc::nd_range, "", [&] {
      launch(sycl::nd_range<1>(1 << 20, local));
    })) << local;
  }
  EXPECT_TRUE(support::throws(sycl::errc::nd_range, "2^63",
                              [&] { launch(sycl::range(1ULL << 40, 1ULL << 40)); }));
  EXPECT_EQ(*sum, 4);
}

} // namespace
