#include "harness.hpp"

#include "median.hpp"

#include <chrono>
#include <sstream>

namespace bench {
namespace {

/// The seconds that `count` operations and a wait for the device take.
double run_batch(const std::function<void()>& operation, std::size_t count) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < count; ++i) operation();
  device::wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

double timer::seconds(const std::function<void()>& operation) const {
  run_batch(operation, 1);

  // Finding a batch that hides the clock and the wait also warms up caches and clocks. It goes on
  // through the warm-up, in which the operation may get faster.
  std::size_t batch = 1;
  for (double spent = 0;;) {
    const double elapsed = run_batch(operation, batch);
    spent += elapsed;
    if (elapsed < budget_ / 40)
      batch *= 2;
    else if (spent >= warm_up_ && budget_ == 0)
      return elapsed;
    else if (spent >= warm_up_)
      break;
  }

  std::vector<double> samples;
  for (double spent = 0; spent < budget_ || samples.size() < 3;) {
    const double elapsed = run_batch(operation, batch);
    samples.push_back(elapsed / batch);
    spent += elapsed;
  }
  return median(samples);
}

double timer::median_of(const std::function<double()>& measure) const {
  std::vector<double> samples;
  const auto sample = [&] { samples.push_back(measure()); };
  run_batch(sample, 1);
  for (const double seconds : {warm_up_, budget_}) {
    samples.clear();
    for (double spent = 0; spent < seconds || samples.empty();) spent += run_batch(sample, 1);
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
