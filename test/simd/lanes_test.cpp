// What sharing a vector with other work-items must not change.
#include <support/shared_array.hpp>

#include <gmock/gmock.h>
#include <sycl/sycl.hpp>

#include <array>
#include <climits>
#include <cmath>
#include <complex>
#include <numeric>

#include <sys/mman.h>

using support::shared_array;
using testing::Each;

namespace {

class Lanes : public testing::Test {
protected:
  /// Checks `function(i)` in a kernel against the same on the host.
  template <class Function>
  void expect_as_on_host(std::size_t n, Function function) {
    shared_array<decltype(function(n))> out(queue, n);
    queue.parallel_for(n, [=, out = out.data()](std::size_t i) { out[i] = function(i); }).wait();
    for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out[i], function(i)) << "work-item " << i;
  }

  sycl::queue queue;
};

TEST_F(Lanes, AnInactiveLaneDoesNotDivide) {
  expect_as_on_host(99, [](std::size_t i) {
    const int divisor = static_cast<int>(i % 3) - 1;
    const int dividend = divisor < 0 && i % 2 == 0 ? INT_MIN : 1000;
    return divisor == 0 || dividend == INT_MIN ? 7 : dividend / divisor;
  });
}

TEST_F(Lanes, DivisionIsExactAtTheEndsOfItsType) {
  expect_as_on_host(4000, [](std::size_t i) {
    const auto divisor = static_cast<unsigned>(i * i * 1021 + i % 2) | 1U;
    const unsigned dividend = UINT_MAX / divisor * divisor - i % 3;
    const int signed_divisor = static_cast<int>(divisor);
    const int lowest = INT_MIN + 1 + static_cast<int>(i % 5);
    return std::array<long, 4>{dividend / divisor, dividend % divisor, lowest / signed_divisor,
                               lowest % signed_divisor};
  });
}

TEST_F(Lanes, DivisionOfLongsIsExactAtEveryMagnitude) {
  expect_as_on_host(63 * 128, [](std::size_t i) {
    const unsigned long top = (2UL << i / 128) - 1;
    const unsigned long divisor = (top >> i % 61 % (i / 128 + 1)) | 1;
    const unsigned long dividend = top / divisor * divisor - i % 2;
    const long negative = -static_cast<long>(dividend);
    return std::array<unsigned long, 5>{
        dividend / divisor, dividend % divisor, dividend / 7,
        static_cast<unsigned long>(negative / static_cast<long>(divisor)),
        static_cast<unsigned long>(negative % 320)};
  });
}

TEST_F(Lanes, ALoopOverInputsLargerThanTheCacheGivesItsWholeOutput) {
  const std::size_t n =
      queue.get_device().get_info<sycl::info::device::global_mem_cache_size>() / 10 + 1;
  shared_array<unsigned> in(queue, 2 * n), out(queue, n);
  std::iota(in.begin(), in.end(), 0U);
  queue.parallel_for(n, [=, in = in.data(), out = out.data(), rows = 2](std::size_t i) {
    unsigned sum = 0;
    for (int row = 0; row < rows; ++row) sum += in[row * n + i];
    out[i] = sum;
  });
  queue.wait();
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out[i], static_cast<unsigned>(n + 2 * i));
}

TEST_F(Lanes, AnOutputLargerThanTheCacheIsWhole) {
  const std::size_t n =
      queue.get_device().get_info<sycl::info::device::global_mem_cache_size>() / 3;
  std::vector<unsigned> expected(n), found(n);
  std::iota(expected.begin(), expected.end(), 0U);
  unsigned* const memory = sycl::malloc_device<unsigned>(n + 1, queue);
  for (unsigned* const out : {memory, memory + 1}) {
    queue.parallel_for(n, [=](std::size_t i) { out[i] = i; }).wait();
    queue.copy(out, found.data(), n).wait();
    EXPECT_TRUE(found == expected) << "at offset " << out - memory;
  }
  sycl::free(memory, queue);
}

TEST_F(Lanes, AnInactiveLaneTouchesNoMemory) {
  if (!queue.get_device().has(sycl::aspect::usm_system_allocations))
    GTEST_SKIP() << "the device cannot use a mapping with guard pages";
  constexpr std::size_t page = 4096;
  constexpr int n = page / sizeof(int);
  auto* pages =
      static_cast<int*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  int* data = pages + n;
  ASSERT_EQ(mprotect(data, page, PROT_READ | PROT_WRITE), 0);
  queue
      .parallel_for(n + 10,
                    [=](std::size_t id) {
                      const int i = static_cast<int>(id) - 5;
                      if (i >= 0 && i < n) data[i] += i;
                    })
      .wait();
  shared_array<int> last(queue, n / 4);
  queue.parallel_for(n / 4, [=, last = last.data()](std::size_t i) { last[i] = data[4 * i + 3]; })
      .wait();
  EXPECT_EQ(std::accumulate(data, data + n, 0), n * (n - 1) / 2);
  EXPECT_EQ(last[n / 4 - 1], n - 1);
  munmap(pages, 3 * page);
}

TEST_F(Lanes, AnIdThatIsCutToAnIntWrapsInTheRightPlace) {
  constexpr std::size_t edge = std::size_t{1} << 31;
  constexpr int reach = 40;
  shared_array<long> out(queue, 2 * reach);
  // The first row puts the second, and so its vectors, out of step with the edge.
  queue.parallel_for(sycl::range(2, edge + reach + 5), [out = out.data()](sycl::id<2> id) {
    if (id[0] == 1 && id[1] - (edge - reach) < 2 * reach)
      out[id[1] - (edge - reach)] = static_cast<int>(id[1]);
  });
  queue.wait();
  for (int i = 0; i < 2 * reach; ++i) ASSERT_EQ(out[i], static_cast<int>(edge - reach + i));
}

TEST_F(Lanes, MathDoesNotDependOnTheWorkItemsPlace) {
  constexpr std::size_t n = 101;
  shared_array<float> values(queue, n);
  for (int round = 1; round < 200; ++round) {
    std::fill(values.begin(), values.end(), 0.37F * static_cast<float>(round));
    queue.parallel_for(n, [x = values.data()](std::size_t i) {
      x[i] = std::tanh(std::sin(x[i])) + std::pow(x[i], 0.3F);
    });
    const auto results = values.values();
    ASSERT_THAT(results, Each(results[0]));
  }
}

TEST_F(Lanes, ASpecialValueOfRsqrtLeavesItsNeighboursAlone) {
  const float special[] = {0, -0.0F, INFINITY, 0x1p-140F, 0x1p-126F};
  const float expected[] = {INFINITY, -INFINITY, 0, 0x1p70F, 0x1p63F};
  shared_array<float> values(queue, 200, 1.7F);
  for (std::size_t k = 0; k < 5; ++k) values[k * 11 + 1] = special[k];
  queue.parallel_for(200, [x = values.data()](std::size_t i) { x[i] = sycl::rsqrt(x[i]); }).wait();
  for (std::size_t k = 0; k < 5; ++k)
    EXPECT_FLOAT_EQ(std::exchange(values[k * 11 + 1], values[0]), expected[k]);
  EXPECT_FLOAT_EQ(values[0], 1 / std::sqrt(1.7F));
  EXPECT_THAT(values.values(), Each(values[0]));
}

TEST_F(Lanes, EachWorkItemHasItsOwnLargeArray) {
  expect_as_on_host(70, [](std::size_t i) {
    std::array<unsigned, 5000> table{};
    for (unsigned k = 0; k < 300; ++k) table[(k * 37 + i) % table.size()] += k;
    return table[i + 37 * (i % 9)] + table[4999];
  });
}

TEST_F(Lanes, EachWorkItemHasItsOwnArrayOfMixedMembers) {
  expect_as_on_host(70, [](std::size_t i) {
    struct alignas(32) entry {
      char tag;
      double weight;
    };
    entry table[7];
    for (std::size_t k = 0; k < 7; ++k) table[(k + i) % 7] = {static_cast<char>(k), 0.5 * i};
    return table[i % 5].tag + table[3].weight + reinterpret_cast<std::uintptr_t>(table) % 32;
  });
}

TEST_F(Lanes, AtomicUpdatesOfOneAddressEachSeeTheirOwnValue) {
  constexpr std::size_t n = 1001;
  shared_array<int> counter(queue, 1), taken(queue, n);
  shared_array<float> sum(queue, 1), added(queue, n);
  const auto next = [](auto* at) {
    using type = std::remove_pointer_t<decltype(at)>;
    return static_cast<int>(
        sycl::atomic_ref<type, sycl::memory_order::relaxed, sycl::memory_scope::device>(*at)
            .fetch_add(1));
  };
  queue.parallel_for(n, [=, counter = counter.data(), taken = taken.data(), sum = sum.data(),
                         added = added.data()](std::size_t) {
    ++taken[next(counter)];
    ++added[next(sum)];
  });
  EXPECT_THAT(taken.values(), Each(1));
  EXPECT_THAT(added.values(), Each(1));
}

TEST_F(Lanes, ComplexArithmeticKeepsItsInfinities) {
  expect_as_on_host(40, [](std::size_t i) {
    const std::complex<float> z(i % 4 == 0 ? INFINITY : static_cast<float>(i),
                                i % 8 == 0 ? NAN : 2);
    const std::complex<float> product = z * std::complex<float>(1, 1);
    const std::complex<double> quotient =
        std::complex<double>(8, 4) / std::complex<double>(0, 2.0 * (i % 2));
    return std::array{std::isinf(product.real()) ? -1.0 : product.real(), quotient.imag()};
  });
}

TEST_F(Lanes, ABarrierWorksAfterSomeWorkItemsHaveReturned) {
  if (queue.get_backend() == sycl::backend::opencl ||
      queue.get_backend() == sycl::backend::ext_oneapi_level_zero)
    GTEST_SKIP() << "SYCL leaves this undefined, and OpenCL's drivers do not allow for it";
  constexpr std::size_t n = 150, group = 64;
  shared_array<std::size_t> out(queue, n);
  queue.submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::size_t> ids(group, h);
    h.parallel_for(sycl::nd_range<1>(3 * group, group),
                   [=, out = out.data()](sycl::nd_item<1> item) {
                     const std::size_t i = item.get_global_id(0);
                     if (i >= n) return;
                     ids[i % group] = i;
                     group_barrier(item.get_group());
                     out[i] = ids[std::min(i | (group - 1), n - 1) % group];
                   });
  });
  queue.wait();
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out[i], std::min(i | (group - 1), n - 1));
}

TEST_F(Lanes, IdsAreRightWhicheverDimensionIsContiguous) {
  const sycl::range<3> extent(34, 20, 6), group(17, 4, 3);
  shared_array<std::size_t> first(queue, extent.size()), second(queue, extent.size());
  queue.parallel_for(extent, [=, out = first.data()](sycl::item<3> item) {
    out[item[0] + extent[0] * (item[1] + extent[1] * item[2])] = item.get_linear_id();
  });
  queue.parallel_for(
      sycl::nd_range(extent, group), [=, out = second.data()](sycl::nd_item<3> item) {
        const sycl::id<3> i =
            item.get_group().get_group_id() * item.get_local_range() + item.get_local_id();
        std::size_t& own = out[i[0] + extent[0] * (i[1] + extent[1] * i[2])];
        const std::size_t before = own;
        group_barrier(item.get_group());
        own = before + item.get_global_linear_id();
      });
  queue.wait();
  for (std::size_t at = 0; at < extent.size(); ++at) {
    const std::size_t linear = (at % 34 * 20 + at / 34 % 20) * 6 + at / (34 * 20);
    ASSERT_EQ(first[at], linear);
    ASSERT_EQ(second[at], linear);
  }
}

TEST_F(Lanes, AKernelRunsWithMoreLocalSizesThanItIsSpecializedFor) {
  for (std::size_t columns = 1; columns < 40; columns += 3) {
    for (const std::size_t rows : {1, 3}) {
      const std::size_t size = rows * columns;
      shared_array<std::size_t> out(queue, 2 * size);
      queue.parallel_for(sycl::nd_range<2>({2 * rows, columns}, {rows, columns}),
                         [out = out.data()](sycl::nd_item<2> item) {
                           const std::size_t id = item.get_local_linear_id();
                           out[item.get_global_linear_id()] =
                               inclusive_scan_over_group(item.get_group(), id, sycl::plus<>());
                         });
      queue.wait();
      for (std::size_t i = 0; i < 2 * size; ++i)
        ASSERT_EQ(out[i], i % size * (i % size + 1) / 2) << rows << " x " << columns;
    }
  }
}

} // namespace
