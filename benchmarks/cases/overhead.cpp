// What one small command or allocation costs.
#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t large = 64 << 20;

int zero(std::size_t) { return 0; }

/// Microseconds for each of the `length` increments that one call of `add` makes. `counter(i)`
/// reads the counters back.
template <class Add, class Read>
double time_increments(const timer& time, int length, std::size_t counters, Add add, Read counter) {
  int total = 0;
  const double seconds = time.seconds([&] {
    add();
    total += length;
  });
  for (std::size_t i = 0; i < counters; ++i) expect(i, counter(i), total);
  return seconds / length * 1e6;
}

template <void (*Increment)(int*)>
double submit_wait(const timer& time) {
  const device_array<int> counter(1, zero);
  return time_increments(
      time, 1, 1, [&] { Increment(counter.data()); }, [&](std::size_t i) { return counter.at(i); });
}

double host_task(const timer& time) {
  int counter = 0;
  return time_increments(
      time, 1, 1, [&] { commands::increment_in_host_task(&counter); },
      [&](std::size_t) { return counter; });
}

constexpr int chain_length = 1000;

template <void (*Chain)(int*, int)>
double chain(const timer& time) {
  const device_array<int> counters(commands::chain_items, zero);
  return time_increments(
      time, chain_length, commands::chain_items, [&] { Chain(counters.data(), chain_length); },
      [&](std::size_t i) { return counters.at(i); });
}

double chain_buffers(const timer& time) {
  std::vector<int> counters(commands::chain_items);
  return time_increments(
      time, chain_length, counters.size(),
      [&] { commands::chain_buffers(counters.data(), chain_length); },
      [&](std::size_t i) { return counters[i]; });
}

void expect_writable(std::size_t bytes) {
  device_array<std::uint8_t>(bytes).expect_each([](std::size_t) { return 0xff; });
}

template <std::size_t Bytes>
double allocate(const timer& time) {
  const double seconds = time.seconds([] {
    void* memory = device::allocate(Bytes);
    if (!memory) throw std::bad_alloc();
    device::free(memory);
  });
  expect_writable(Bytes);
  return seconds * 1e6;
}

double allocate_write(const timer& time) {
  const double seconds = time.seconds([] { const device_array<std::uint8_t> written(large); });
  expect_writable(large);
  return seconds * 1e3;
}

} // namespace

std::vector<benchmark> overhead_cases() {
  return {{"submit_wait", "submit", "µs", submit_wait<commands::increment>},
          {"chain_in_order", "chain", "µs", chain<commands::chain_in_order>},
          {"chain_events", "chain", "µs", chain<commands::chain_events>},
          {"chain_buffers", "chain", "µs", chain_buffers},
          {"host_task", "other", "µs", host_task, benchmark::without_kernels},
          {"allocate_4k", "other", "µs", allocate<4096>, benchmark::without_kernels},
          {"allocate_64m", "other", "µs", allocate<large>, benchmark::without_kernels},
          {"allocate_write_64m", "other", "ms", allocate_write, benchmark::without_kernels},
          {"bundle", "feature", "µs", submit_wait<features::increment_by_bundle>}};
}

} // namespace bench
