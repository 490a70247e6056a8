// Maps, fills and reductions on types of each width, and the peak rate that they are judged by.
#include "bandwidth.hpp"

#include "periodic.hpp"

namespace bench {
namespace {

using bandwidth::on;

template <class T>
std::size_t items() {
  return sized(64 << 20, 512 << 20) / sizeof(T);
}

/// Inputs lie around this, so that unsigned ones have room on both sides.
template <class T>
constexpr int middle = std::is_unsigned_v<T> ? 128 : 0;

template <class T>
period<T> inputs() {
  return period<T>([](std::size_t i) { return middle<T> + small_number(i); });
}

/// Every other launch of a map or fill starts this many items later. Two launches then give an
/// element to different work-items, so fusing them cannot save the traffic that the rate counts.
constexpr std::size_t shift = 4096;

/// Times `write(first)`, and leaves in `out` only what the code that was timed last has written.
template <class T, class Write>
double time_writes(const timer& time, double bytes, const device_array<T>& out, Write write) {
  std::size_t first = 0;
  const double rate = time.rate(bytes, [&] { write(first ^= shift); });
  out.spoil();
  write(0);
  write(shift);
  return rate;
}

template <class T>
double map(const timer& time) {
  const std::size_t n = items<T>();
  const auto values = inputs<T>();
  const device_array<T> out(n + shift), in = values.repeated(n + shift);
  const double rate = time_writes(time, 2 * n * sizeof(T), out, [&](std::size_t first) {
    on<T>::map(out.data() + first, in.data() + first, n);
  });
  period<T>([&](std::size_t i) { return 3 * values[i] + 1; }).expect_in(out);
  return rate;
}

template <class T>
double fill(const timer& time) {
  // Its bytes differ in every wider type, so no memset can write it.
  constexpr T value = 77;
  const std::size_t n = items<T>();
  const device_array<T> out(n + shift);
  const double rate = time_writes(time, n * sizeof(T), out, [&](std::size_t first) {
    on<T>::fill(out.data() + first, value, n);
  });
  period<T>([](std::size_t) { return value; }).expect_in(out);
  return rate;
}

template <class T>
std::int64_t sum_of(const period<T>& values, std::size_t n) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < period_length; ++i)
    sum += static_cast<std::int64_t>(values[i]) * (n / period_length + (i < n % period_length));
  return sum;
}

/// Times `reduce(result, in, n)` on inputs with one least and one greatest value, and checks the
/// first `Results` of the sum, the minimum and the maximum.
template <class T, int Results, class Reduce>
double time_reduction(const timer& time, Reduce reduce) {
  const std::size_t n = items<T>();
  auto values = inputs<T>();
  // Periods that sum to one keep the partial sums small, and so exact in any order.
  for (std::size_t i = 0; i < period_length / 2; ++i)
    values[period_length - 1 - i] = static_cast<T>(2 * middle<T> - values[i]);
  values[period_length / 2] = middle<T> + 1;
  const device_array<T> in = values.repeated(n);

  std::int64_t sum = sum_of(values, n);
  const T least = middle<T> - 100, greatest = middle<T> + 120;
  for (const auto& [index, value] : {std::pair{n / 3, least}, {n - 1, greatest}}) {
    device::copy(in.data() + index, &value, sizeof(T));
    sum += static_cast<std::int64_t>(value - values[index]);
  }

  const device_array<bandwidth::summary<T>> result(1);
  const auto run = [&] { reduce(result.data(), in.data(), n); };
  const double rate = time.rate(n * sizeof(T), run);
  result.spoil();
  run();
  const auto actual = result.at(0);
  expect(0, actual.sum, static_cast<T>(sum));
  if (Results > 1) expect(1, actual.min, least);
  if (Results > 2) expect(2, actual.max, greatest);
  return rate;
}

template <class T>
double sum(const timer& time) {
  return time_reduction<T, 1>(
      time, [](auto* result, const T* in, std::size_t n) { on<T>::sum(&result->sum, in, n); });
}

template <class T>
double sum_min_max(const timer& time) {
  return time_reduction<T, 3>(time, on<T>::summarize);
}

template <class T>
void add_cases(std::vector<benchmark>& cases, const std::string& type) {
  cases.insert(cases.end(), {{"map_" + type, "bandwidth", "GB/s", map<T>},
                             {"fill_" + type, "bandwidth", "GB/s", fill<T>},
                             {"sum_" + type, "bandwidth", "GB/s", sum<T>},
                             {"sum_min_max_" + type, "bandwidth", "GB/s", sum_min_max<T>}});
}

using word = std::uint32_t;
using bandwidth::peak_kernels;

double peak_read(const timer& time, const peak_kernels& kernels) {
  const std::size_t n = items<word>();
  const period<word> values(noise);
  const device_array<word> in = values.repeated(n), total(1, [](std::size_t) { return 0; });
  word calls = 0;
  const double rate = time.rate(n * sizeof(word), [&] {
    kernels.read(total.data(), in.data(), n);
    ++calls;
  });
  expect(0, total.at(0), calls * static_cast<word>(sum_of(values, n)));
  return rate;
}

double peak_write(const timer& time, const peak_kernels& kernels) {
  constexpr word value = 77;
  const std::size_t n = items<word>();
  const device_array<word> out(n);
  const double rate = time.rate(n * sizeof(word), [&] { kernels.write(out.data(), value, n); });
  period<word>([](std::size_t) { return value; }).expect_in(out);
  return rate;
}

double peak_copy(const timer& time, const peak_kernels& kernels) {
  const std::size_t n = items<word>();
  const period<word> values(noise);
  const device_array<word> out(n), in = values.repeated(n);
  const double rate =
      time.rate(2 * n * sizeof(word), [&] { kernels.copy(out.data(), in.data(), n); });
  values.expect_in(out);
  return rate;
}

} // namespace

std::vector<benchmark> bandwidth_cases() {
  std::vector<benchmark> cases;
  add_cases<std::uint8_t>(cases, "u8");
  add_cases<std::uint16_t>(cases, "u16");
  add_cases<float>(cases, "f32");
  add_cases<double>(cases, "f64");
  return cases;
}

std::vector<benchmark> peak_cases() {
  const auto kernels = bandwidth::hand_tuned();
  if (!kernels) return {};
  const auto with_kernels = [&](auto run) {
    return [run, own = *kernels](const timer& time) { return run(time, own); };
  };
  return {{"peak_read", "peak", "GB/s", with_kernels(peak_read)},
          {"peak_write", "peak", "GB/s", with_kernels(peak_write)},
          {"peak_copy", "peak", "GB/s", with_kernels(peak_copy)}};
}

} // namespace bench
