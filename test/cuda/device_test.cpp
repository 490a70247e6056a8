#include <support/errors.hpp>
#include <support/shared_array.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <array>
#include <cassert>
#include <cstdlib>
#include <numeric>

using support::shared_array;
using testing::Each;
using testing::ElementsAre;

namespace {

sycl::queue rethrowing_queue() {
  return sycl::queue(
      [](const sycl::exception_list& errors) {
        for (const auto& error : errors) std::rethrow_exception(error);
      },
      sycl::property::queue::in_order());
}

template <class T>
void add(T& sum, T value) {
  sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(sum) += value;
}

/// Samples the linear ids, and checks their count and sum.
template <class Space>
void expect_all_ids(const Space& space, std::uint64_t size) {
  constexpr std::uint64_t step = 1021;
  sycl::queue q = rethrowing_queue();
  shared_array<std::uint64_t> totals(q, 3);
  q.parallel_for(space, [size, totals = totals.data()](auto item) {
    std::uint64_t id = 0;
    if constexpr (requires { item.get_global_linear_id(); })
      id = item.get_global_linear_id();
    else
      id = item.get_linear_id();
    if (id + 1 >= size) add<std::uint64_t>(totals[2], 1);
    if (id % step != 0) return;
    add<std::uint64_t>(totals[0], 1);
    add(totals[1], id / step);
  });
  const std::uint64_t samples = (size - 1) / step + 1;
  EXPECT_THAT(totals.values(), ElementsAre(samples, samples * (samples - 1) / 2, 1));
}

TEST(LargeLaunch, ARangeMayExceed32Bits) {
  for (const std::uint64_t size : {0x7ffffbffUL, 0x7fffffffUL, 0x100000007UL})
    expect_all_ids(sycl::range(size), size);
  expect_all_ids(sycl::range(70001, 70003), 70001UL * 70003);
  expect_all_ids(sycl::nd_range<1>(0x100000400UL, 512), 0x100000400UL);
}

TEST(LargeLaunch, AnyAxisMayExceedTheGridLimit) {
  expect_all_ids(sycl::range(50'000'017, 3), 150'000'051);
  expect_all_ids(sycl::range(9'000'011, 3, 5), 135'000'165);
  expect_all_ids(sycl::nd_range<3>({140'000, 3, 4}, {2, 1, 4}), 1'680'000);
  expect_all_ids(sycl::nd_range<1>(0x80000003UL, 1), 0x80000003UL);
}

TEST(Order, EachKernelSeesAllThatTheOneBeforeItWrote) {
  constexpr std::size_t n = 1 << 15;
  constexpr unsigned rounds = 500;
  sycl::queue queue = rethrowing_queue();
  auto* from = sycl::malloc_device<unsigned>(n, queue);
  auto* to = sycl::malloc_device<unsigned>(n, queue);
  queue.fill(from, 0U, n);
  for (unsigned round = 0; round < rounds; ++round) {
    queue.parallel_for(n, [=](std::size_t i) {
      // One work-item finishes long after the others.
      for (volatile int delay = i == round ? 2000 : 0; delay > 0;) delay = delay - 1;
      to[i] = from[n - 1 - i] + 1;
    });
    if (round % 3 == 0) queue.single_task([] {});
    if (round % 7 == 0) queue.copy(to, from, n);
    std::swap(from, to);
  }
  std::vector<unsigned> result(n);
  queue.copy(from, result.data(), n).wait_and_throw();
  EXPECT_THAT(result, Each(rounds));
  sycl::free(from, queue);
  sycl::free(to, queue);
}

TEST(LocalMemory, AGroupMayUseAllThatTheDeviceReports) {
  sycl::queue q = rethrowing_queue();
  const std::size_t size = q.get_device().get_info<sycl::info::device::local_mem_size>() / 4;
  shared_array<std::size_t> sum(q, 1);
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<unsigned> local(size, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=, sum = sum.data()](sycl::nd_item<1> item) {
      for (std::size_t i = item.get_local_id(0); i < size; i += 64) local[i] = i;
      sycl::group_barrier(item.get_group());
      for (std::size_t i = item.get_local_id(0); i < size; i += 64)
        add<std::size_t>(*sum, local[size - 1 - i]);
    });
  });
  EXPECT_THAT(sum.values(), ElementsAre(size * (size - 1) / 2));
}

TEST(LocalMemory, ATileMayBeWiderThanItsGroup) {
  sycl::queue q = rethrowing_queue();
  for (const std::size_t width : {8, 9}) {
    shared_array<std::size_t> errors(q, 64, 1);
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<std::size_t, 2> tile({8, width}, h);
      h.parallel_for(sycl::nd_range<2>({8, 8}, {8, 8}), [=, errors = errors.data()](auto item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        tile[y][x] = y * 8 + x;
        sycl::group_barrier(item.get_group());
        errors[y * 8 + x] = tile.begin()[x * width + y] - (x * 8 + y);
      });
    });
    EXPECT_THAT(errors.values(), Each(0));
  }
}

TEST(LargeCopy, PageableMemoryOfAnySizeAndAlignmentKeepsItsOrderWithKernels) {
  sycl::queue q = rethrowing_queue();
  constexpr std::size_t mib = 1 << 20, most = 70 * mib;
  std::vector<unsigned char> in(most), out(most);
  for (std::size_t i = 0; i < most; ++i) in[i] = i % 251;
  auto* const memory = sycl::malloc_device<unsigned char>(most, q);
  for (const std::size_t size : {most - 9, 4 * mib, 5 * mib + 1, 32 * mib, 17 * mib - 1}) {
    std::ranges::fill(out, 0);
    q.parallel_for(most, [=](std::size_t i) { memory[i] = 0; });
    q.memcpy(memory + 3, &in[1], size);
    q.parallel_for(most, [=](std::size_t i) { ++memory[i]; });
    q.memcpy(&out[5], memory + 2, size + 2).wait();
    const auto is_next = [](int before, int after) { return after == before + 1; };
    EXPECT_TRUE(std::equal(&in[1], &in[1 + size], &out[6], is_next)) << size;
    EXPECT_THAT((std::array{out[4], out[5], out[6 + size], out[7 + size]}),
                ElementsAre(0, 1, 1, 0));
  }
  sycl::free(memory, q);
}

TEST(Closure, MayBeLargerThan4KiB) {
  sycl::queue q = rethrowing_queue();
  std::array<int, 6000> table{};
  std::iota(table.begin(), table.end(), 5);
  shared_array<int> copy(q, table.size());
  q.parallel_for(table.size(), [table, copy = copy.data()](std::size_t i) { copy[i] = table[i]; });
  EXPECT_THAT(copy.values(), testing::ElementsAreArray(table));
}

TEST(Failure, AnAssertionIsReportedOnceAndTheDeviceKeepsWorking) {
  sycl::queue q = rethrowing_queue();
  shared_array<int> passed(q, 1);
  const auto run = [&](std::size_t limit) {
    q.parallel_for(sycl::nd_range<1>(1 << 16, 256), [limit, passed = passed.data()](auto item) {
      assert(item.get_global_id(0) < limit);
      sycl::group_barrier(item.get_group());
      add(*passed, 1);
    });
    q.wait_and_throw();
  };
  EXPECT_TRUE(support::throws(sycl::errc::kernel, "< limit", [&] { run(100); }));
  run(1 << 16);
  EXPECT_THAT(passed.values(), ElementsAre(100 + (1 << 16)));
}

TEST(Failure, AFaultIsAnErrorAndTheProgramEndsNormally) {
  if (sycl::device().get_info<sycl::info::device::vendor_id>() == 0x1002)
    GTEST_SKIP() << "AMD's runtime ends the process on a fault";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fault = [] {
    {
      sycl::queue q = rethrowing_queue();
      int* nowhere = nullptr; // Not const, or the compiler would drop the store.
      try {
        q.parallel_for(32, [nowhere](std::size_t i) { nowhere[i] = 1; }).wait_and_throw();
      } catch (const sycl::exception& error) {
        std::fputs(error.what(), stderr);
      }
    }
    std::exit(0);
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(0),
              "faulted with (CUDA_ERROR_ILLEGAL_ADDRESS|cudaErrorIllegalAddress)");
}

} // namespace
