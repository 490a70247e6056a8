// Which launches are fused, specialized and packed, and that their results stay.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <numeric>
#include <unistd.h>

namespace tuning_test {
namespace {

using ints = std::vector<int>;
constexpr std::size_t n = 1001;

void add(sycl::queue& queue, int* out, const int* in, int term, std::size_t count = n) {
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = in[i] + term; });
}

void twice(sycl::queue& queue, int* out, const int* in, std::size_t count = n) {
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = 2 * in[i]; });
}

struct Variants : testing::Test {
  template <class Action>
  std::string report(Action action) {
    return report_of([&] {
      action();
      queue.wait_and_throw();
    });
  }

  sycl::queue queue = queue_with("eager,report");
  shared_array<int> a{queue, n, 1}, b{queue, n}, c{queue, n};
};

TEST_F(Variants, AChainBecomesOneKernelThatStillWritesEachArray) {
  const std::string text = report([&] {
    add(queue, b.data(), a.data(), 4);
    twice(queue, c.data(), b.data());
    add(queue, c.data(), c.data(), 1);
  });
  EXPECT_THAT(text,
              testing::MatchesRegex("PISYCL_OPTIMIZE: fused kernel [^+]*[+] kernel [^+]*[+] kernel "
                                    "[^+]*separate arrays 3, work-items a thread 4\n"));
  EXPECT_EQ(b.values(), ints(n, 5));
  EXPECT_EQ(c.values(), ints(n, 11));
}

TEST_F(Variants, AKernelThatReadsANeighboursResultIsNotFused) {
  const std::string text = report([&] {
    add(queue, b.data(), a.data(), 4, n - 1);
    twice(queue, c.data(), b.data() + 1, n - 1);
  });
  EXPECT_THAT(text, Not(HasSubstr("fused")));
  EXPECT_EQ(c[n - 3], 10);
  EXPECT_EQ(c[n - 2], 0);
}

TEST_F(Variants, BuffersOfTwoDimensionsAreFusedOnAnOutOfOrderQueue) {
  sycl::queue unordered(queue.get_context(), queue.get_device());
  const sycl::range<2> shape(12, 64);
  sycl::buffer<float, 2> x(shape), y(shape), z(shape);
  const auto set = [&](auto& buffer, float value) {
    unordered.submit([&](sycl::handler& cgh) {
      const sycl::accessor out(buffer, cgh, sycl::write_only, sycl::no_init);
      cgh.parallel_for(shape, [=](sycl::id<2> i) { out[i] = value + i[0]; });
    });
  };
  const auto step = [&] {
    set(x, 1);
    set(y, 2);
    unordered.submit([&](sycl::handler& cgh) {
      const sycl::accessor left(x, cgh, sycl::read_only), right(y, cgh, sycl::read_only);
      const sycl::accessor out(z, cgh, sycl::write_only, sycl::no_init);
      cgh.parallel_for(shape, [=](sycl::id<2> i) { out[i] = left[i] * right[i]; });
    });
    unordered.wait();
  };
  EXPECT_EQ(count_of(" + ", report([&] { step(), step(); })), 2);
  EXPECT_EQ(z.get_host_access()[11][63], 12.0F * 13);
}

TEST_F(Variants, ALaterKernelRoundsAsIfItHadLoadedTheValue) {
  const auto run = [](sycl::queue on) {
    shared_array<float> x(on, n), y(on, n);
    float* const px = x.data();
    float* const py = y.data();
    std::vector<float> all;
    for (const float start : {0.1F, 1.7F, 33.3F}) {
      on.parallel_for(n, [=](sycl::id<1> i) { px[i] = i % 2 == 0 ? start : 2.3F; });
      on.parallel_for(n, [=](sycl::id<1> i) { py[i] = sycl::tan(px[i]) * sycl::log(px[i]); });
      on.parallel_for(n, [=](sycl::id<1> i) { px[i] += py[i]; });
      std::ranges::copy(x.values(), std::back_inserter(all));
    }
    return all;
  };
  std::vector<float> fused;
  EXPECT_THAT(report([&] { fused = run(queue); }), HasSubstr("fused"));
  EXPECT_EQ(fused, run(queue_with("off")));
}

TEST_F(Variants, AValueThatBecomesKnownDoesNotChangeAMathFunction) {
  const auto run = [](sycl::queue on) {
    shared_array<float> results(on, 4 * n), exponents(on, n), others(on, n);
    float *out = results.data(), *stored = exponents.data(), *other = others.data();
    const std::size_t period = results.size();
    on.parallel_for(n, [=](sycl::id<1> i) {
      const float x = 1 + i * 0.013F;
      const std::size_t zero = i[0] / period;
      const float loaded = other[i] + 1.7F;
      if (loaded == 1.7F + zero) out[3 * n + i] = sycl::rsqrt(loaded) + sycl::tanh(loaded);
      stored[i] = 2;
      other[i] = 0;
      out[i] = sycl::pow(x, stored[i]);
      out[n + i] = sycl::pow(x, zero + 0.5F);
      out[2 * n + i] = sycl::tanh(0.37F + zero) + sycl::rsqrt(3.3F + zero);
    });
    return results.values();
  };
  EXPECT_EQ(run(queue), run(queue_with("off")));
}

TEST_F(Variants, APointerMayLieAtTheEndOfItsArrayOrBeforeIt) {
  // A pool puts these back to back.
  constexpr std::size_t count = 4096;
  shared_array<int> index(queue, count), w(queue, count), x(queue, count), y(queue, count),
      z(queue, count);
  std::iota(index.begin(), index.end(), 0);
  const int* const at = index.data();
  int* const out = w.data();
  for (int* const array : {x.data(), y.data(), z.data()}) {
    add(queue, array, at, 0, count);
    queue.parallel_for(count,
                       [=, end = array + count](sycl::id<1> i) { out[i] = end[-1 - at[i]]; });
    EXPECT_EQ(w.values()[0], count - 1);
    add(queue, array, at, 1, count);
    queue.parallel_for(
        count, [=, shifted = array - 1](sycl::id<1> i) { out[i] = shifted[count - at[i]]; });
    EXPECT_EQ(w.values()[0], count);
  }
}

TEST_F(Variants, ALoopIsSpecializedOnlyForArraysThatDoNotOverlap) {
  const auto accumulate = [&](int* sum, const int* terms, int count) {
    return report([&] {
      queue.single_task([=] {
        for (int k = 0; k < count; ++k) *sum += terms[k];
      });
    });
  };
  EXPECT_THAT(accumulate(b.data(), a.data(), 100),
              HasSubstr("constant integers 1, separate arrays 2"));
  EXPECT_EQ(b[0], 100);
  EXPECT_THAT(accumulate(&a[50], a.data(), 100), HasSubstr("separate arrays 1"));
  EXPECT_EQ(a[50], 2 * 51 + 49);
}

TEST_F(Variants, ValuesThatKeepChangingGetFewVariants) {
  int* const out = a.data();
  const std::string text = report([&] {
    for (int step = 1; step <= 100; ++step)
      queue.parallel_for(n - step, [=](sycl::id<1> i) { out[i] += static_cast<int>(i) / step; })
          .wait();
  });
  EXPECT_THAT(count_of("specialized", text), testing::AllOf(testing::Ge(1), testing::Le(8)));
  int expected = 1;
  for (int step = 1; step <= 100; ++step) expected += 500 / step;
  EXPECT_EQ(a[500], expected);
}

TEST_F(Variants, PackingTouchesNoByteThatTheWorkItemsDoNot) {
  shared_array<std::uint8_t> bytes(queue, 4096, 7);
  std::uint8_t* const out = bytes.data();
  for (const std::size_t count : {1, 15, 16, 17, 1001}) {
    std::ranges::fill(bytes, 7);
    queue.parallel_for(sycl::nd_range<1>(1024, 64), [=](sycl::nd_item<1> item) {
      if (const std::size_t i = item.get_global_id(0); i < count) out[i] += i;
    });
    std::vector<std::uint8_t> expected(4096, 7);
    std::iota(expected.begin(), expected.begin() + count, 7);
    EXPECT_EQ(bytes.values(), expected) << count;
  }
}

TEST_F(Variants, AReductionGivesTheSameBitsAtAnyAlignment) {
  constexpr std::size_t count = 300'007;
  const auto sum = [](sycl::queue on, std::size_t shift) {
    shared_array<float> terms(on, count + 1), total(on, 1);
    float* const in = terms.data() + shift;
    for (std::size_t i = 0; i < count; ++i) in[i] = 1.0F / static_cast<float>(i % 977 + 1);
    on.parallel_for(count, sycl::reduction(total.data(), sycl::plus<>()),
                    [=](sycl::id<1> i, auto& all) { all += in[i]; });
    return total.values()[0];
  };
  const float expected = sum(queue_with("off"), 0);
  EXPECT_THAT(report([&] {
                EXPECT_EQ(sum(queue, 0), expected);
                EXPECT_EQ(sum(queue, 1), expected);
              }),
              HasSubstr("specialized"));
}

TEST_F(Variants, AProfiledCommandIsNeverFused) {
  sycl::queue profiled(
      queue.get_context(), queue.get_device(),
      {sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
  EXPECT_THAT(report([&] {
                add(profiled, b.data(), a.data(), 4);
                twice(profiled, c.data(), b.data());
                profiled.wait();
              }),
              Not(HasSubstr("fused")));
  EXPECT_EQ(c.values(), ints(n, 10));
}

TEST(ByDefault, AChainThatKeepsRunningIsFusedInTheBackground) {
  sycl::queue queue = queue_with("report");
  constexpr std::size_t count = 1 << 19;
  int* const data = sycl::malloc_device<int>(2 * count, queue);
  queue.memset(data, 0, 2 * count * sizeof(int));
  int rounds = 0;
  const auto step = [&] {
    add(queue, data, data, 1, count);
    twice(queue, data + count, data, count);
    queue.wait();
    ++rounds;
  };
  testing::internal::CaptureStderr();
  eventually([&] {
    step();
    std::string text(4096, ' ');
    return pread(STDERR_FILENO, text.data(), text.size(), 0) > 0 && count_of("fused", text) > 0;
  });
  step();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("fused"));
  ints actual(count);
  queue.copy(data + count, actual.data(), count).wait();
  EXPECT_EQ(actual, ints(count, 2 * rounds));
  sycl::free(data, queue);
}

TEST(Setting, NamesWhatIsOn) {
  const auto report_with = [](const char* setting) {
    sycl::queue queue = queue_with(setting);
    shared_array<int> a(queue, n, 1);
    return report_of([&] {
      add(queue, a.data(), a.data(), 4);
      twice(queue, a.data(), a.data());
      EXPECT_EQ(a.values(), ints(n, 10));
    });
  };
  EXPECT_THAT(report_with(" Eager , REPORT,fuse"), HasSubstr("fused"));
  EXPECT_EQ(count_of("specialized", report_with("eager,report,specialize")), 2);
  EXPECT_EQ(report_with("eager,report,replay"), "");
  EXPECT_TRUE(support::throws(sycl::errc::invalid, "PISYCL_OPTIMIZE: 'fast' is not one of",
                              [] { queue_with("fuse,fast"); }));
  unsetenv("PISYCL_OPTIMIZE");
}

} // namespace
} // namespace tuning_test
