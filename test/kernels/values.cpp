// half, vec, marray and span, and the built-ins that are exact.
#define SYCL_SIMPLE_SWIZZLES
#include "fixture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

using testing::ElementsAre;
using testing::FloatEq;

namespace {

using Values = kernel_test;

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::float3) == 16);
static_assert(sizeof(sycl::double16) == 128 && alignof(sycl::double16) == 64);
static_assert(sizeof(sycl::mfloat3) == 12 && sizeof(sycl::half) == 2);
static_assert(std::is_trivially_copyable_v<sycl::half4> &&
              std::is_trivially_copyable_v<sycl::mint3>);
static_assert(sycl::is_device_copyable_v<const std::tuple<int, std::pair<char, sycl::int2>>> &&
              !sycl::is_device_copyable_v<std::optional<std::string>>);
static_assert(sycl::known_identity_v<sycl::maximum<>, sycl::half> == -INFINITY &&
              sycl::known_identity_v<sycl::bit_and<char>, char> == -1 &&
              !sycl::has_known_identity_v<sycl::bit_or<>, float>);

TEST_F(Values, HalfRoundsOnceAndToEven) {
  const auto got = on_device(1 + 0x1p-11, [](double tie) {
    const sycl::half one = tie;
    sycl::half big = 2048 * one;
    big += 1;
    return std::array<float, 5>{one, sycl::half(tie + 0x1p-40), big, one / 3, big * 32};
  });
  EXPECT_THAT(got, ElementsAre(1, 1 + 0x1p-10F, 2048, 0x1.554p-2F, INFINITY));
  static_assert(std::is_same_v<decltype(sycl::half() * 2), sycl::half> &&
                std::is_same_v<decltype(sycl::half() * 2.0), double>);
}

TEST_F(Values, VecOperatorsWorkOnEachElement) {
  const sycl::int4 v{1, -2, 3, 40};
  EXPECT_THAT(elements(on_device(v, [](sycl::int4 x) { return (2 * x + x.wzyx()) % 7 << 1; })),
              ElementsAre(0, -2, 8, 8));
  EXPECT_THAT(elements(on_device(v, [](sycl::int4 x) { return x > 1 && !(x == 40); })),
              ElementsAre(0, 0, -1, 0));
  static_assert(std::is_same_v<decltype(sycl::double2() < 1), sycl::long2>);
  static_assert(sycl::int4(sycl::int2(1, 2), 3, 4)[1] == 2);
  EXPECT_EQ(v.as<sycl::uchar16>().s4(), 0xfe);
}

TEST_F(Values, SwizzlesWriteThroughAndMayOverlap) {
  const auto got = on_device(sycl::float4{1, 2, 3, 4}, [](sycl::float4 v) {
    v.xy() = v.yx();
    v.hi() += v.lo();
    ++v.odd().swizzle<1>();
    sycl::float3 three = v.xyz();
    three.hi() = 9;
    sycl::float4 other;
    other.zw() = v.zw();
    return sycl::float8(v, three, other.w());
  });
  EXPECT_THAT(elements(got), ElementsAre(2, 1, 5, 6, 2, 1, 9, 6));
  static_assert(!std::is_assignable_v<decltype(sycl::int2().xx()), sycl::int2>);
}

TEST_F(Values, VecLoadsAndStoresCountWholeVectors) {
  float* const data = random<float>(3 * 50, 0, 99);
  const std::vector<float> before = elements(data, 3 * 50);
  q.parallel_for(50, [=](int i) {
     sycl::float3 v;
     v.load(i, sycl::raw_global_ptr<const float>(data));
     v.zyx().store(i, sycl::raw_global_ptr<float>(data));
   }).wait();
  for (int i = 0; i < 3 * 50; ++i) ASSERT_EQ(data[i], before[i / 3 * 3 + 2 - i % 3]) << i;
}

TEST_F(Values, ConversionsFollowTheRoundingMode) {
  const auto in_each_mode = [this](auto to, auto from) {
    using To = decltype(to);
    using enum sycl::rounding_mode;
    return elements(on_device(from, [](decltype(from) v) {
      return sycl::vec<To, 8>(v.template convert<To, rte>(), v.template convert<To, rtz>(),
                              v.template convert<To, rtp>(), v.template convert<To, rtn>());
    }));
  };
  EXPECT_THAT(in_each_mode(0, sycl::float2(2.5, -3.5)), ElementsAre(2, -4, 2, -3, 3, -3, 2, -4));
  EXPECT_THAT(elements(sycl::float2(2.5, 3.8).convert<int>()), ElementsAre(2, 4));
  constexpr float top = 0x1p63F, below = 0x1.fffffep62F, odd = -0x1.000002p24F, even = -0x1p24F;
  EXPECT_THAT(in_each_mode(0.0F, sycl::long2(INT64_MAX, -16'777'217)),
              ElementsAre(top, even, below, even, top, even, below, odd));
  EXPECT_THAT(in_each_mode(sycl::half(), sycl::double2(1e9, -1e-30)),
              ElementsAre(INFINITY, 0, 65504, 0, INFINITY, 0, 65504, -0x1p-24));
}

TEST_F(Values, MarrayHasAnySizeAndBoolTests) {
  const auto got = on_device(sycl::marray<float, 5>(sycl::mfloat2(1, 4), 9, 16, 25), [](auto a) {
    a = sycl::sqrt(a) * 2 - 1;
    return sycl::select(a, -a, a > 4);
  });
  EXPECT_THAT(elements(got), ElementsAre(1, 3, -5, -7, -9));
  EXPECT_TRUE(sycl::all(sycl::marray<int, 40>(3) + 1 == 4));
}

TEST_F(Values, BuiltinsTakeVectorsSwizzlesAndScalarsBesideThem) {
  const auto got = on_device(sycl::float2(-1.5, 12), [](sycl::float2 v) {
    sycl::int2 exponent;
    const sycl::float2 mantissa = sycl::frexp(v, &exponent);
    return sycl::float16(sycl::clamp(v, 0, 5), sycl::ldexp(mantissa, exponent + 1),
                         sycl::mix(v, v.yx(), 0.5F), sycl::step(0, v), sycl::sign(v),
                         sycl::smoothstep(-3, 0, v), sycl::maxmag(v, -v.yx()),
                         sycl::select(v, -v, sycl::signbit(v)));
  });
  EXPECT_THAT(elements(got),
              ElementsAre(0, 5, -3, 24, 5.25, 5.25, 0, 1, -1, 1, 0.5, 1, -12, 12, 1.5, 12));
}

TEST_F(Values, RelationalFunctionsClassify) {
  const auto got = on_device(sycl::half4(NAN, INFINITY, 0x1p-20, -1), [](sycl::half4 v) {
    return sycl::short16(sycl::isnan(v), sycl::isfinite(v), sycl::isnormal(v),
                         sycl::islessgreater(v, v.wwww()));
  });
  EXPECT_THAT(elements(got), ElementsAre(-1, 0, 0, 0, 0, 0, -1, -1, 0, 0, 0, -1, 0, -1, -1, 0));
  EXPECT_TRUE(sycl::any(got) && !sycl::all(got) && !sycl::any(sycl::int2(1, 1)));
  EXPECT_EQ(sycl::bitselect(2.0F, -1.0F, -0.0F), -2.0F);
  EXPECT_TRUE(sycl::isnan(sycl::nan(0U)));
}

TEST_F(Values, GeometricFunctionsMeasure) {
  const auto got = on_device(sycl::float3(2, 3, 6), [](sycl::float3 p) {
    return sycl::float8(sycl::cross(p, sycl::float3(1, 0, 0)), sycl::dot(p, p.zyx()),
                        sycl::length(p), sycl::distance(p, -p), sycl::normalize(p).z(),
                        sycl::fast_normalize(p - p).x());
  });
  EXPECT_THAT(elements(got), ElementsAre(0, 6, -3, 33, 7, 14, FloatEq(6.0F / 7), 0));
}

TEST_F(Values, ASpanViewsArraysAndContainers) {
  int array[] = {1, 2, 3, 4};
  const sycl::span whole(array);
  static_assert(whole.extent == 4 && decltype(whole.subspan<1>())::extent == 3);
  const sycl::span<const int> tail = whole.subspan<1>();
  EXPECT_THAT(elements(tail.last(2)), ElementsAre(3, 4));
  EXPECT_EQ(sycl::as_bytes(tail).size(), 12U);

  const sycl::span<int> memory(shared<int>(3, 5), 3);
  EXPECT_EQ(on_device(memory, [](sycl::span<int> s) { return s.back() * s.size(); }), 15U);
}

template <class T>
class Integers : public kernel_test {};
using integers = testing::Types<std::int8_t, std::uint16_t, int, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(Integers, integers);

TYPED_TEST(Integers, MatchWideArithmetic) {
  using T = TypeParam;
  using U = std::make_unsigned_t<T>;
  using limits = std::numeric_limits<T>;
  using wide = _BitInt(128);
  using product = std::conditional_t<std::is_signed_v<T>, wide, unsigned _BitInt(128)>;
  constexpr std::size_t count = 2001;
  const T edges[] = {0, 1, 2, static_cast<T>(-1), limits::min(), limits::max()};
  T* const in = this->template shared<T>(3 * count);
  for (std::size_t i = 0; i < 3 * count; ++i) {
    const auto bits = this->engine();
    in[i] = bits % 2 == 0 ? edges[bits / 2 % 6] : static_cast<T>(this->engine());
  }
  auto* const out = this->template shared<std::array<T, 12>>(count);
  this->q
      .parallel_for(count,
                    [=](int i) {
                      const T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
                      out[i] = {sycl::add_sat(x, y), sycl::sub_sat(x, y),   sycl::mad_sat(x, y, z),
                                sycl::hadd(x, y),    sycl::rhadd(x, y),     sycl::abs_diff(x, y),
                                sycl::mul_hi(x, y),  sycl::mad_hi(x, y, z), sycl::clz(x),
                                sycl::ctz(x),        sycl::popcount(x),     sycl::rotate(x, y)};
                    })
      .wait();
  const auto saturate = [](auto v) {
    return static_cast<T>(std::clamp<decltype(v)>(v, limits::min(), limits::max()));
  };
  for (std::size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers
    const wide x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
    const product xy = product(x) * product(y);
    const std::array<T, 12> expected = {saturate(x + y),           saturate(x - y),
                                        saturate(xy + product(z)), T((x + y) >> 1),
                                        T((x + y + 1) >> 1),       T(x < y ? y - x : x - y),
                                        T(xy >> 8 * sizeof(T)),    T((xy >> 8 * sizeof(T)) + z),
                                        T(std::countl_zero(U(x))), T(std::countr_zero(U(x))),
                                        T(std::popcount(U(x))),    T(std::rotl(U(x), int(y & 63)))};
    ASSERT_EQ(out[i], expected) << +T(x) << ", " << +T(y) << ", " << +T(z);
  }
}

TEST_F(Values, IntegersWidenAndMultiply) {
  static_assert(sycl::upsample(std::int8_t{-2}, std::uint8_t{1}) == -511);
  static_assert(sycl::upsample(1U, 2U) == 0x1'0000'0002 && sycl::mad24(-3, 4, 5) == -7);
  EXPECT_THAT(elements(on_device(sycl::int2(-7, 3), [](auto v) { return sycl::abs(v); })),
              ElementsAre(7, 3));
}

static_assert(std::is_same_v<sycl::cl_uint4, sycl::vec<sycl::opencl::cl_uint, 4>>);

TEST_F(Values, SmoothstepOfAHalfFollowsTheFormulaInHalves) {
  using sycl::half;
  for (int step = 4; step < 28; ++step) {
    const half x = step / 32.0, low = 0.1, high = 0.9, t = (x - low) / (high - low);
    EXPECT_EQ(on_device(x, [=](half at) { return sycl::smoothstep(low, high, at); }),
              t * t * (3 - 2 * t));
  }
}

TEST_F(Values, ALongArrayIsCopiedWholeBetweenKindsOfMemory) {
  const auto got = on_device(3, [](int step) {
    sycl::marray<int, 64> array;
    for (int i = 0; i < 64; ++i) array[i * step % 64] = i;
    std::copy(array.begin() + step, array.end(), array.begin());
    return ++array;
  });
  std::array<int, 64> expected{};
  for (int i = 0; i < 64; ++i) expected[i * 3 % 64] = i + 1;
  std::copy(expected.begin() + 3, expected.end(), expected.begin());
  EXPECT_THAT(got, testing::ElementsAreArray(expected));
}

} // namespace
