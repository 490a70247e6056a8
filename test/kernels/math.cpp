// The math functions on the device and on the host, against long double and OpenCL's error limits.
#include "fixture.hpp"

#include <cfenv>
#include <cmath>

namespace {

using exact = long double;
constexpr exact pi = 3.14159265358979323846264338327950288L;

exact exact_sinpi(exact x) {
  const exact whole = std::rint(x);
  return (std::fmod(whole, 2) == 0 ? 1 : -1) * std::sin(pi * (x - whole));
}
exact exact_cospi(exact x) { return exact_sinpi(std::fmod(x, 2) + 0.5L); }
exact exact_rootn(exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}
exact exact_powr(exact x, exact y) {
  return std::isnan(y * std::log(x)) ? NAN : std::pow(std::fabs(x), y);
}

// The call, its limit in units in the last place, and the reference. Each may use x, y and n.
#define STANDARD_1(name, limit) CASE(name(x), limit, std::name(x))
#define STANDARD_2(name, limit) CASE(name(x, y), limit, std::name(x, y))
// clang-format off
#define ALL_CASES                                                                                  \
  STANDARD_1(acos, 4) STANDARD_1(acosh, 4) STANDARD_1(asin, 4) STANDARD_1(asinh, 4)                \
  STANDARD_1(atan, 5) STANDARD_1(atanh, 5) STANDARD_1(cbrt, 2) STANDARD_1(ceil, 0)                 \
  STANDARD_1(cos, 4) STANDARD_1(cosh, 4) STANDARD_1(erf, 16) STANDARD_1(erfc, 16)                  \
  STANDARD_1(exp, 3) STANDARD_1(exp2, 3) STANDARD_1(expm1, 3) STANDARD_1(fabs, 0)                  \
  STANDARD_1(floor, 0) STANDARD_1(log, 3) STANDARD_1(log2, 3) STANDARD_1(log10, 3)                 \
  STANDARD_1(log1p, 2) STANDARD_1(logb, 0) STANDARD_1(rint, 0) STANDARD_1(round, 0)                \
  STANDARD_1(sin, 4) STANDARD_1(sinh, 4) STANDARD_1(sqrt, 0.5) STANDARD_1(tan, 5)                  \
  STANDARD_1(tanh, 5) STANDARD_1(tgamma, 16) STANDARD_1(trunc, 0)                                  \
  STANDARD_2(atan2, 6) STANDARD_2(copysign, 0) STANDARD_2(fdim, 0.501) STANDARD_2(fmax, 0)         \
  STANDARD_2(fmin, 0) STANDARD_2(fmod, 0) STANDARD_2(hypot, 4) STANDARD_2(pow, 16)                 \
  STANDARD_2(remainder, 0)                                                                         \
  CASE(fma(x, y, x), 0.501, std::fma(x, y, x))                                                     \
  CASE(exp10(x), 3, std::pow(10.0L, x))                                                            \
  CASE(rsqrt(x), 2, 1 / std::sqrt(x))                                                              \
  CASE(acospi(x), 5, std::acos(x) / pi)                                                            \
  CASE(asinpi(x), 5, std::asin(x) / pi)                                                            \
  CASE(atanpi(x), 5, std::atan(x) / pi)                                                            \
  CASE(atan2pi(x, y), 6, std::atan2(x, y) / pi)                                                    \
  CASE(sinpi(x), 4, exact_sinpi(x))                                                                \
  CASE(cospi(x), 4, exact_cospi(x))                                                                \
  CASE(tanpi(x), 6, exact_sinpi(x) / (exact_cospi(x) + 0))                                         \
  CASE(ldexp(x, 9 * n), 0.5, std::ldexp(x, 9 * n))                                                 \
  CASE(pown(x, n), 16, std::pow(x, exact(n)))                                                      \
  CASE(rootn(x, n), 16, exact_rootn(x, n))                                                         \
  CASE(powr(x, y), 16, exact_powr(x, y))                                                           \
  CASE(degrees(x), 2, x * 180 / pi)                                                                \
  CASE(radians(x), 2, x * pi / 180)
// clang-format on

template <class T>
void evaluate(T x, T y, int n, T* out) {
#define CASE(call, limit, reference) *out++ = sycl::call;
  ALL_CASES
#undef CASE
}

struct math_case {
  const char* call;
  double limit;
  exact (*reference)(exact, exact, int);
};
const math_case cases[] = {
#define CASE(call, limit, reference)                                                               \
  {#call, limit,                                                                                   \
   [](exact x, [[maybe_unused]] exact y, [[maybe_unused]] int n) { return reference; }},
    ALL_CASES
#undef CASE
};
constexpr std::size_t case_count = std::size(cases);

/// An infinity counts as the power of two after the largest number.
template <class T>
double error_in_ulps(T value, exact reference) {
  using limits = std::numeric_limits<T>;
  if (sycl::isnan(value) || std::isnan(reference)) {
    return sycl::isnan(value) == std::isnan(reference) ? 0 : INFINITY;
  }
  const exact top = std::ldexp(1.0L, limits::max_exponent);
  reference = std::clamp(reference, -top, top);
  const int exponent = std::max(std::ilogb(reference), limits::min_exponent - 1);
  return std::ldexp(std::fabs(std::clamp<exact>(value, -top, top) - reference),
                    limits::digits - 1 - exponent);
}

template <class T>
class Math : public kernel_test {
protected:
  using limits = std::numeric_limits<T>;
  static constexpr std::size_t count = 3001;

  /// Every pair of special values, and then random ones that are small, moderate or of any size.
  Math() {
    const T special[] = {0,
                         -T{0},
                         1,
                         -1,
                         0.5,
                         -1.5,
                         2,
                         -3,
                         limits::max(),
                         limits::min(),
                         -limits::denorm_min(),
                         limits::infinity(),
                         -limits::infinity(),
                         limits::quiet_NaN()};
    constexpr std::size_t size = std::size(special);
    const auto any_value = [&](std::size_t kind) -> T {
      const double unit = std::uniform_real_distribution<double>(-1, 1)(engine);
      if (kind < 2) return unit * (kind == 0 ? 1 : 30);
      return std::ldexp(unit, std::uniform_int_distribution<int>(limits::min_exponent - 5,
                                                                 limits::max_exponent)(engine));
    };
    for (std::size_t i = 0; i < count; ++i) {
      xs[i] = i < size * size ? special[i / size] : any_value(i % 3);
      ys[i] = i < size * size ? special[i % size] : any_value(i / 3 % 3);
    }
  }

  void expect_accurate(const T* results) {
    for (std::size_t c = 0; c < case_count; ++c) {
      for (std::size_t i = 0; i < count; ++i) {
        const T value = results[i * case_count + c];
        const double error = error_in_ulps(value, cases[c].reference(xs[i], ys[i], ns[i]));
        if (error <= cases[c].limit) continue;
        ADD_FAILURE() << std::setprecision(17) << cases[c].call << " is " << value << ", off by "
                      << error << " ulp, for x = " << xs[i] << ", y = " << ys[i]
                      << ", n = " << ns[i];
        break;
      }
    }
  }

  T* xs = shared<T>(count);
  T* ys = shared<T>(count);
  int* ns = random<int>(count, -7, 7);
};

using floating_types = testing::Types<float, double, sycl::half>;
TYPED_TEST_SUITE(Math, floating_types);

TYPED_TEST(Math, IsAccurateOnTheDevice) {
  auto* const out = this->template shared<TypeParam>(this->count * case_count);
  this->q
      .parallel_for(this->count, [out, x = this->xs, y = this->ys, n = this->ns](
                                     int i) { evaluate(x[i], y[i], n[i], out + i * case_count); })
      .wait();
  this->expect_accurate(out);
}

TYPED_TEST(Math, IsAccurateOnTheHost) {
  std::vector<TypeParam> out(this->count * case_count);
  for (std::size_t i = 0; i < this->count; ++i) {
    evaluate(this->xs[i], this->ys[i], this->ns[i], &out[i * case_count]);
  }
  this->expect_accurate(out.data());
}

TYPED_TEST(Math, SecondResultsMatchTheCLibrary) {
  using T = TypeParam;
  struct results {
    T mantissa, part, whole, fraction, floor, remainder, sine, cosine, next;
    int exponent, quotient, sign;
  };
  auto* const out = this->template shared<results>(this->count);
  this->q
      .parallel_for(this->count,
                    [out, x = this->xs, y = this->ys](int i) {
                      results r{};
                      r.mantissa = sycl::frexp(x[i], &r.exponent);
                      r.part = sycl::modf(x[i], sycl::raw_private_ptr<T>(&r.whole));
                      r.fraction = sycl::fract(x[i], &r.floor);
                      r.remainder = sycl::remquo(x[i], y[i], &r.quotient);
                      r.sine = sycl::sincos(x[i], &r.cosine);
                      r.next = sycl::nextafter(x[i], y[i]);
                      sycl::lgamma_r(x[i], &r.sign);
                      out[i] = r;
                    })
      .wait();
  for (std::size_t i = 0; i < this->count; ++i) {
    const exact x = this->xs[i], y = this->ys[i];
    const results& r = out[i];
    SCOPED_TRACE(testing::Message() << "x = " << x << ", y = " << y);
    int integer = 0;
    exact whole = 0;
    ASSERT_EQ(error_in_ulps(r.mantissa, std::frexp(x, &integer)), 0);
    ASSERT_EQ(r.exponent, std::isfinite(x) ? integer : 0);
    ASSERT_EQ(error_in_ulps(r.part, std::modf(x, &whole)), 0);
    ASSERT_EQ(error_in_ulps(r.whole, whole) + error_in_ulps(r.floor, std::floor(x)), 0);
    ASSERT_LE(error_in_ulps(r.sine, std::sin(x)) + error_in_ulps(r.cosine, std::cos(x)), 8);
    ASSERT_EQ(error_in_ulps(r.remainder, std::remquo(x, y, &integer)), 0);
    if (!std::isfinite(x) || !std::isfinite(y)) continue;
    ASSERT_TRUE(r.fraction < 1 && error_in_ulps(r.fraction, x - std::floor(x)) <= 2);
    ASSERT_EQ(r.quotient % 8, y == 0 ? 0 : integer % 8);
    ASSERT_TRUE(x == y || ((r.next > x) == (y > x) && error_in_ulps(r.next, x) <= 1));
    lgammal_r(x, &integer);
    ASSERT_TRUE(r.sign == integer || (x < 0 && x == std::floor(x)));
  }
}

using FastMath = kernel_test;

TEST_F(FastMath, NativeFunctionsAreCloseInTheirUsualRange) {
  namespace native = sycl::native;
  for (const float x : {0.1F, 0.7F, 1.3F, 2.9F}) {
    const auto got = on_device(x, [](float v) {
      return std::array{native::sin(v),     native::cos(v),       native::tan(v),
                        native::exp(v),     native::exp2(v),      native::exp10(v),
                        native::log(v),     native::log2(v),      native::log10(v),
                        native::sqrt(v),    native::rsqrt(v),     native::recip(v),
                        native::powr(v, v), native::divide(3, v), sycl::half_precision::exp(v)};
    });
    const float expected[] = {
        std::sin(x),        std::cos(x), std::tan(x),    std::exp(x),   std::exp2(x),
        std::pow(10.0F, x), std::log(x), std::log2(x),   std::log10(x), std::sqrt(x),
        1 / std::sqrt(x),   1 / x,       std::pow(x, x), 3 / x,         std::exp(x)};
    for (std::size_t i = 0; i < got.size(); ++i) {
      EXPECT_NEAR(got[i], expected[i], 1e-3 * std::fabs(expected[i])) << i << " of " << x;
    }
  }
}

TYPED_TEST(Math, LengthsHoldWhereTheirSquaresDoNot) {
  using point = sycl::vec<TypeParam, 2>;
  using limits = std::numeric_limits<TypeParam>;
  for (const TypeParam unit : {TypeParam(std::ldexp(1.0, limits::max_exponent - 4)), limits::min(),
                               limits::denorm_min()}) {
    const point p = point(3, -4) * unit;
    EXPECT_EQ(this->on_device(p, [](point x) { return sycl::length(x); }), TypeParam(5 * unit));
    const point direction = this->on_device(p, [](point x) { return sycl::normalize(x); });
    EXPECT_LE(error_in_ulps(direction[0], 0.6L), 2);
    EXPECT_LE(error_in_ulps(direction[1], -0.8L), 2);
  }
}

using Compiling = kernel_test;

TEST_F(Compiling, TheProgramsRoundingModeAndTrapsDoNotReachTheJit) {
  float* const out = shared<float>(2);
  std::fesetround(FE_TOWARDZERO);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  q.single_task([=] {
     out[0] = sycl::fdim(1.0F, 0x1p-25F); // A tie, which goes to the even 1.
     out[1] = sycl::exp(1000.0F);
   }).wait();
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(elements(out, 2), std::vector({1.0F, INFINITY}));
}

} // namespace
