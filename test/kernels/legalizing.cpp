// What no device has as it is, so that a target must take it apart. The host gives the answers.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <array>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <numeric>

namespace {

using u64 = std::uint64_t;
using Legalizing = kernel_test;

template <int Bits>
std::array<u64, 2> arithmetic(u64 x, u64 y, u64 z) {
  using number = unsigned _BitInt(Bits);
  using signed_number = _BitInt(Bits);
  using widest = unsigned _BitInt(128);
  const number a = widest{x} << 64 | y;
  const number b = (widest{y} << 64 | z) >> z % 128 | 2;
  const auto signed_a = static_cast<signed_number>(a);
  const auto divisor = static_cast<signed_number>(b & ~number{1});
  number mixed = a * b + (a - b);
  for (u64 round = 0; round < z % 4; ++round) mixed = mixed * 3 ^ a >> y % Bits;
  mixed += (a / b) ^ (a % b) ^ (b << x % Bits);
  mixed -= (signed_a / divisor) ^ (signed_a % divisor) ^ (signed_a >> z % Bits);
  mixed += (a < b ? 1 : 0) + (signed_a <= divisor ? 2 : 0) + __builtin_popcountg(a) +
           __builtin_clzg(b) + __builtin_ctzg(b);
  const auto extended = static_cast<widest>(static_cast<signed_number>(mixed));
  return {static_cast<u64>(extended), static_cast<u64>(extended >> 64)};
}

auto all_widths(const u64* from) {
  return std::array{
      arithmetic<13>(from[0], from[1], from[2]), arithmetic<40>(from[0], from[1], from[2]),
      arithmetic<72>(from[0], from[1], from[2]), arithmetic<128>(from[0], from[1], from[2])};
}

TEST_F(Legalizing, IntegersOfOddWidthsComputeAsOnTheHost) {
  constexpr std::size_t n = 200;
  u64* const in = shared<u64>(n + 2);
  std::generate_n(in, n + 2, engine);
  auto* const out = shared<decltype(all_widths(in))>(n);
  q.single_task([=] {
     for (std::size_t i = 0; i < n; ++i) out[i] = all_widths(in + i);
   }).wait();
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out[i], all_widths(in + i)) << i;
}

TEST_F(Legalizing, BitFieldsKeepTheirNeighbours) {
  struct [[gnu::packed]] fields {
    u64 low : 20, middle : 50, high : 34;
  };
  auto* const all = shared<fields>(3, {1, 2, 3});
  q.parallel_for(2, [=](std::size_t i) { all[i].middle = all[i].high * ~u64{0} >> i; }).wait();
  for (const int i : {0, 1, 2}) {
    const u64 middle = i == 2 ? 2 : (-u64{3} >> i) % (u64{1} << 50);
    EXPECT_THAT((std::array<u64, 3>{all[i].low, all[i].middle, all[i].high}),
                testing::ElementsAre(1, middle, 3));
  }
}

TEST_F(Legalizing, EveryHalfAndEveryTieBetweenTwoConvertsAsOnTheHost) {
  constexpr std::size_t n = 1 << 16;
  const auto convert = [](std::size_t bits) {
    const auto as_half = [](std::size_t x) {
      return sycl::bit_cast<sycl::half>(static_cast<std::uint16_t>(x));
    };
    const float here = as_half(bits), tie = (here + as_half(bits + 1)) / 2;
    const auto bits_of = [](float x) {
      return x != x ? 0 : sycl::bit_cast<std::uint16_t>(sycl::half(x));
    };
    return std::array<int, 4>{here != here ? 0 : sycl::bit_cast<int>(here), bits_of(tie),
                              bits_of(tie * 1.000001F), bits_of(here * 3)};
  };
  auto* const out = shared<std::array<int, 4>>(n);
  q.parallel_for(n, [=](std::size_t i) { out[i] = convert(i); }).wait();
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out[i], convert(i)) << i;
}

constexpr const char* numerals[] = {"one", "two", "three"};

TEST_F(Legalizing, ALargeClosureAndATableOfAddressesAreIndexed) {
  std::array<short, 5000> table{};
  std::iota(table.begin(), table.end(), 0);
  int* const out = shared<int>(3);
  q.parallel_for(3, [=](std::size_t i) { out[i] = table[2000 * i + 1] + numerals[i][2]; }).wait();
  EXPECT_THAT(elements(out, 3), testing::ElementsAre(1 + 'e', 2001 + 'o', 4001 + 'r'));
}

TEST_F(Legalizing, MemmoveOverlapsInBothDirections) {
  for (const int shift : {-3, 5}) {
    char* const text = random<char>(400, 0, 100);
    std::vector<char> expected = elements(text, 400);
    std::memmove(&expected[10 + shift], &expected[10], 300);
    q.single_task([=] { std::memmove(text + 10 + shift, text + 10, 300); }).wait();
    EXPECT_EQ(elements(text, 400), expected);
  }
}

TEST_F(Legalizing, PrintfTakesTheConversionsOfC) {
  testing::internal::CaptureStdout();
  const int which = 2;
  q.single_task([=] {
     std::printf("%5.2f|%-4d|%lld|%#x|%c|%.3s|%*d|%%\n", 0.125, -which, 1LL << 40, 255U, 'z',
                 numerals[which], 3, 7);
   }).wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), " 0.12|-2  |1099511627776|0xff|z|thr|  7|%\n");
}

TEST_F(Legalizing, AFailedAssertionIsReportedOnceEvenBeforeABarrier) {
  sycl::queue checked(q.get_context(), q.get_device(), [](const sycl::exception_list& errors) {
    std::rethrow_exception(*errors.begin());
  });
  int* const out = shared<int>(256);
  const auto run = [&](std::size_t limit) {
    checked.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
      assert(item.get_global_id(0) < limit);
      sycl::group_barrier(item.get_group());
      const int count = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
      out[item.get_global_id(0)] = 4 * count;
    });
    checked.wait_and_throw();
  };
  EXPECT_TRUE(support::throws(sycl::errc::kernel, "< limit", [&] { run(100); }));
  run(256);
  EXPECT_THAT(elements(out, 256), testing::Each(256));
}

} // namespace
