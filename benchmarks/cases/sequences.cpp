// Repeated sequences of small kernels: a solver's time step, and a burst that nothing waits for.
#include "sequences.hpp"

#include "harness.hpp"

#include <atomic>
#include <chrono>

namespace bench {
namespace {

using solver::cells;
using solver::padded_cells;

/// The solver's fields on the device.
class solver_state {
public:
  solver::fields fields() const {
    return {pressure_.data(), velocity_.data(), trace_.data(), slope_.data(), blur_.data()};
  }

  /// Microseconds a kernel. Each call of `run` gets a later first step.
  double time_runs(const timer& time, const std::function<void(std::size_t)>& run) {
    const double seconds = time.seconds([&] { run(first_step_ += solver::steps); });
    return seconds / (solver::steps * solver::kernels_a_step) * 1e6;
  }

  void expect_last_run() const {
    std::vector<float> pressure(padded_cells), velocity = pressure, trace = pressure, old;
    for (int step = 0; step < solver::steps; ++step) {
      const float drive = solver::drive_at(first_step_ + step);
      old = trace;
      for (std::size_t i = 1; i <= cells; ++i)
        velocity[i] += 0.5f * (pressure[i + 1] - pressure[i]);
      for (std::size_t i = 1; i <= cells; ++i) {
        pressure[i] += 0.5f * (velocity[i] - velocity[i - 1]) + drive * (i % 7);
        trace[i] = 0.25f * (old[i - 1] + old[i + 1]) + 0.25f * pressure[i];
      }
    }
    pressure_.expect_each([&](std::size_t i) { return pressure[i]; });
    velocity_.expect_each([&](std::size_t i) { return velocity[i]; });
    trace_.expect_each([&](std::size_t i) { return trace[i]; });
  }

private:
  device_array<float> pressure_{padded_cells}, velocity_{padded_cells}, trace_{padded_cells},
      slope_{padded_cells}, blur_{padded_cells};
  std::size_t first_step_ = 0;
};

template <int StepsAWait>
double solver_on_usm(const timer& time) {
  solver_state state;
  const double figure = state.time_runs(
      time, [&](std::size_t first_step) { solver::run(state.fields(), first_step, StepsAWait); });
  state.expect_last_run();
  return figure;
}

double solver_on_buffers(const timer& time) {
  solver_state state;
  double figure = 0;
  solver::run_on_buffers(state.fields(),
                         [&](const auto& run) { figure = state.time_runs(time, run); });
  state.expect_last_run();
  return figure;
}

/// Microseconds from the return of a burst's last submission until the host sees its flag.
double held_start(const timer& time) {
  using clock = std::chrono::steady_clock;
  // Only work that never starts takes this long, even if its kernels are still to be compiled.
  constexpr std::chrono::seconds patience{20};

  const device_array<int> counters(commands::chain_items, [](std::size_t) { return 0; });
  const auto memory = pinned_array<int>(1);
  const std::atomic_ref flag(memory[0]);
  int bursts = flag = 0;
  const double figure = time.median_of([&] {
    commands::burst(counters.data(), memory.get(), ++bursts);
    const auto start = clock::now();
    while (flag != bursts)
      if (clock::now() - start > patience) {
        device::wait();
        throw std::runtime_error("the kernels do not run until the host waits for them");
      }
    return std::chrono::duration<double, std::micro>(clock::now() - start).count();
  });
  counters.expect_each([&](std::size_t) { return bursts * commands::burst_length; });
  return figure;
}

} // namespace

std::vector<benchmark> sequence_cases() {
  return {{"solver", "chain", "µs", solver_on_usm<solver::steps>},
          {"solver_buffers", "chain", "µs", solver_on_buffers},
          {"solver_waits", "chain", "µs", solver_on_usm<2>},
          {"held_start", "other", "µs", held_start}};
}

} // namespace bench
