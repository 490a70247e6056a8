// Runs a chain of two kernels for the given milliseconds, and leaves main with no wait.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace {

constexpr std::size_t count = 1 << 19;

/// Is destroyed after the buffer has written back.
struct checked_result {
  ~checked_result() {
    std::stringstream maps;
    maps << std::ifstream("/proc/self/maps").rdbuf();
    if (maps.str().find("libpisycl-jit") != std::string::npos) std::puts("the JIT is loaded");
    std::puts(values == std::vector(count, 3 * rounds) ? "right" : "wrong");
  }

  std::vector<int> values = std::vector(count, 0);
  int rounds = 0;
} result;

} // namespace

int main(int argc, char** argv) try {
  static sycl::buffer buffer(result.values);
  sycl::queue queue;
  const auto add = [&](int term) {
    queue.submit([&](sycl::handler& cgh) {
      const sycl::accessor all(buffer, cgh);
      if (term == 1)
        cgh.parallel_for(count, [=](sycl::id<1> i) { all[i] += 1; });
      else
        cgh.parallel_for(count, [=](sycl::id<1> i) { all[i] += 2; });
    });
  };
  const auto round = [&] {
    queue.wait();
    add(1);
    add(2);
    ++result.rounds;
  };
  round();
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(std::stoi(argv[argc - 1]));
  do round();
  while (std::chrono::steady_clock::now() < end);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
