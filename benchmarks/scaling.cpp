// Shows whether the cost of a command, and the memory of the process, grow with the number of
// commands. Each pattern submits without a wait until its end, and its results are checked.
#include <sycl/sycl.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <numeric>

namespace {

/// Each submits `count` commands that add 1, and gives the sum.
using pattern = std::size_t (*)(std::size_t count);

template <bool InOrder>
std::size_t on_usm(std::size_t count) {
  sycl::queue q(InOrder ? sycl::property_list{sycl::property::queue::in_order()}
                        : sycl::property_list{});
  auto* const counter = sycl::malloc_device<std::size_t>(1, q);
  sycl::event last = q.fill(counter, std::size_t{0}, 1);
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (InOrder)
      q.single_task([=] { ++*counter; });
    else
      last = q.single_task(last, [=] { ++*counter; });
  }
  std::size_t sum = 0;
  q.copy(counter, &sum, 1, last).wait();
  sycl::free(counter, q);
  return sum;
}

/// All commands read one buffer, and each writes one of the others.
template <std::size_t Buffers>
std::size_t on_buffers(std::size_t count) {
  sycl::queue q;
  const std::size_t one = 1;
  std::vector<std::size_t> counters(Buffers);
  {
    sycl::buffer<std::size_t> step(&one, 1);
    std::vector<sycl::buffer<std::size_t>> buffers;
    buffers.reserve(Buffers);
    for (std::size_t& counter : counters) buffers.emplace_back(&counter, 1);
    for (std::size_t i = 0; i < count; ++i) {
      q.submit([&](sycl::handler& h) {
        const sycl::accessor from(step, h, sycl::read_only);
        const sycl::accessor to(buffers[i * 7919 % Buffers], h);
        h.single_task([=] { to[0] += from[0]; });
      });
    }
  }
  return std::reduce(counters.begin(), counters.end());
}

std::size_t in_graph(std::size_t count) {
  constexpr std::size_t nodes = 50;
  sycl::queue q{sycl::property::queue::in_order()};
  auto* const counter = sycl::malloc_device<std::size_t>(1, q);
  q.fill(counter, std::size_t{0}, 1);
  sycl::ext::oneapi::experimental::command_graph graph(q);
  graph.begin_recording(q);
  for (std::size_t i = 0; i < nodes; ++i) q.single_task([=] { ++*counter; });
  graph.end_recording();
  const auto executable = graph.finalize();
  for (std::size_t i = 0; i < count; i += nodes) q.ext_oneapi_graph(executable);
  std::size_t sum = 0;
  q.copy(counter, &sum, 1).wait();
  sycl::free(counter, q);
  return sum;
}

std::size_t on_host(std::size_t count) {
  sycl::queue q{sycl::property::queue::in_order()};
  std::size_t sum = 0;
  for (std::size_t i = 0; i < count; ++i)
    q.submit([&](sycl::handler& h) { h.host_task([&] { ++sum; }); });
  q.wait();
  return sum;
}

double peak_mib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

} // namespace

int main(int argc, char** argv) {
  const std::size_t most = argc > 1 ? std::stoull(argv[1]) : 10'000'000;
  const std::pair<const char*, pattern> patterns[] = {
      {"In-order USM", on_usm<true>},    {"Events", on_usm<false>},
      {"Two buffers", on_buffers<1>},    {"4,097 buffers", on_buffers<4096>},
      {"A graph of 50 nodes", in_graph}, {"Host tasks", on_host}};
  std::puts("| Pattern | Commands | µs each | Growth of peak memory, MiB |\n|---|--:|--:|--:|");
  for (const auto& [name, run] : patterns) {
    run(100);
    const double memory_before = peak_mib();
    for (std::size_t count = 10'000; count <= most; count *= 10) {
      const auto start = std::chrono::steady_clock::now();
      const std::size_t sum = run(count);
      const std::chrono::duration<double, std::micro> time =
          std::chrono::steady_clock::now() - start;
      if (sum != count) {
        std::fprintf(stderr, "%s: the sum is %zu, not %zu\n", name, sum, count);
        return 1;
      }
      std::printf("| %s | %zu | %.3f | %.1f |\n", name, count, time.count() / count,
                  peak_mib() - memory_before);
    }
  }
}
