#include "harness.hpp"

#include "median.hpp"

#include <chrono>
#include <sstream>

namespace bench {

double timer::seconds(const std::function<void()>& operation) const {
  const auto run_batch = [&](std::size_t count) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < count; ++i) operation();
    device::wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };

  run_batch(1);
  if (budget_ == 0) return run_batch(1);

  // Finding a batch that hides the clock and the wait also warms up caches and clocks.
  std::size_t batch = 1;
  while (run_batch(batch) < budget_ / 40) batch *= 2;

  std::vector<double> samples;
  for (double spent = 0; spent < budget_ || samples.size() < 3;) {
    const double elapsed = run_batch(batch);
    samples.push_back(elapsed / batch);
    spent += elapsed;
  }
  return median(samples);
}

void wrong_result(std::size_t index, double actual, double expected) {
  std::ostringstream message;
  message.precision(9);
  message << "element " << index << " is " << actual << ", not " << expected;
  throw std::runtime_error(message.str());
}

} // namespace bench
