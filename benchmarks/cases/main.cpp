// Runs cases on one implementation. Prints the device, then "name figure unit" for each case whose
// results are right.
#include "harness.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <map>

int main(int argc, char** argv) try {
  std::vector<std::string> all;
  std::map<std::string, bench::benchmark> cases;
#ifdef BENCH_ONLY_OVERHEAD
  const auto families = {bench::overhead_cases()};
#else
  const auto families = {bench::overhead_cases(),  bench::sequence_cases(),  bench::memory_cases(),
                         bench::reduction_cases(), bench::compute_cases(),   bench::feature_cases(),
                         bench::fusion_cases(),    bench::bandwidth_cases(), bench::peak_cases()};
#endif
  for (const auto& family : families)
    for (const auto& entry : family) {
      all.push_back(entry.name);
      cases.emplace(entry.name, entry);
    }

  std::vector<std::string> chosen = all;
  double budget = 0.15;
  double warm_up = 0;
  bool list = false;
  CLI::App app("Times cases on the default device, and checks their results.");
  app.add_option("cases", chosen, "The cases to run; all by default")->check(CLI::IsMember(all));
  app.add_option("--seconds", budget, "How long to time each case; 0 only checks it")
      ->check(CLI::Range(0.0, 600.0))
      ->capture_default_str();
  app.add_option("--warm-up", warm_up, "Seconds to run each case's kernels before timing them")
      ->check(CLI::Range(0.0, 600.0))
      ->capture_default_str();
  app.add_flag("--list", list, "Print the name, kind and unit of each case");
  CLI11_PARSE(app, argc, argv);

  if (list) {
    for (const auto& name : chosen)
      std::printf("%s %s %s\n", name.c_str(), cases[name].kind.c_str(), cases[name].unit.c_str());
    return 0;
  }

  std::printf("%s\n", bench::device::name().c_str());
  int status = 0;
  for (const auto& name : chosen) {
    try {
      const bool has_kernels = cases[name].work == bench::benchmark::with_kernels;
      const double figure = cases[name].run(bench::timer(budget, has_kernels ? warm_up : 0));
      std::printf("%-20s %10.5g %s\n", name.c_str(), figure, cases[name].unit.c_str());
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
