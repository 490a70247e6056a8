// The parts of the C and C++ libraries that the JIT supplies to kernels.
#include <support/shared_array.hpp>

#include <gmock/gmock.h>

#include <complex>
#include <cstring>

namespace {

constexpr int function_count = 20;

template <class T>
std::array<std::complex<T>, function_count> all_functions(std::complex<T> z) {
  const std::complex<T> power(0.5, -0.25);
  return {abs(z),  arg(z),  proj(z),  exp(z),   log(z),   sqrt(z),  pow(z, power),
          sin(z),  cos(z),  tan(z),   sinh(z),  cosh(z),  tanh(z),  asin(z),
          acos(z), atan(z), asinh(z), acosh(z), atanh(z), power / z};
}

template <class T>
void expect_complex_functions_match_the_host() {
  // Tiny and large parts, both sides of the branch cuts, and points near the branch points.
  const T parts[] = {0, 1e-20, 1e-5, 0.3, 0.999, 1.001, 2.5, 30};
  std::vector<std::complex<T>> points;
  for (const T re : parts)
    for (const T im : parts)
      if (re != 0 || im != 0)
        points.insert(points.end(), {{re, im}, {-re, im}, {re, -im}, {-re, -im}});

  sycl::queue queue;
  support::shared_array<std::array<std::complex<T>, function_count>> results(queue, points.size());
  for (std::size_t i = 0; i < points.size(); ++i) results[i][0] = points[i];
  queue
      .parallel_for(points.size(),
                    [out = results.data()](sycl::id<1> i) { out[i] = all_functions(out[i][0]); })
      .wait_and_throw();

  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto expected = all_functions(std::complex<long double>(points[i]));
    for (int f = 0; f < function_count; ++f)
      EXPECT_LE(abs(std::complex<long double>(results[i][f]) - expected[f]),
                32 * std::numeric_limits<T>::epsilon() * abs(expected[f]))
          << "function " << f << " of " << points[i] << " gave " << results[i][f];
  }
}

TEST(Library, ComplexFunctionsOfFloat) { expect_complex_functions_match_the_host<float>(); }
TEST(Library, ComplexFunctionsOfDouble) { expect_complex_functions_match_the_host<double>(); }

TEST(Library, TextAndIntegerFunctions) {
  sycl::queue queue;
  support::shared_array<char> text(queue, 8);
  std::ranges::copy(std::string_view("kernel"), text.begin());
  support::shared_array<long> results(queue, 6, 17);
  queue.single_task([text = text.data(), out = results.data()] {
    out[0] = static_cast<long>(std::string_view(text).find('n'));
    out[1] = std::string_view(text) == "kernel";
    out[2] = std::strcmp(text, "kernels") < 0;
    out[3] = std::memchr(text, 'x', 6) == nullptr;
    out[4] = std::div(static_cast<int>(out[4]), 5).rem;
    out[5] = std::div(out[5], -5L).quot;
  });
  EXPECT_THAT(results.values(), testing::ElementsAre(3, 1, 1, 1, 2, -3));
}

TEST(Library, EachWorkItemThatReachesPrintfPrints) {
  sycl::queue queue;
  testing::internal::CaptureStdout();
  queue.parallel_for(37, [](sycl::id<1> id) {
    const std::size_t i = id;
    if (i == 35) std::printf("%c %zu %.2f %s\n", 'i', i, static_cast<float>(i) / 4, "end");
    if (i % 10 == 0) std::printf("same\n");
  });
  queue.wait();
  std::string output = testing::internal::GetCapturedStdout();
  const std::string line = "i 35 8.75 end\n";
  ASSERT_THAT(output, testing::HasSubstr(line));
  EXPECT_EQ(output.erase(output.find(line), line.size()), "same\nsame\nsame\nsame\n");
}

} // namespace
