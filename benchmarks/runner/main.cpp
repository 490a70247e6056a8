// Compares PiSYCL with a peer, from the prebuilt programs in this program's own folder.
#include "match.hpp"
#include "report.hpp"
#include "targets.hpp"

#include <CLI/CLI.hpp>

#include <cstdint>
#include <iostream>

namespace bench {
namespace {

/// The rows that `keys` names, by name or by kind; all of them if it is empty. The peaks come
/// with the bandwidth rows, which are judged by them.
std::vector<row> choose(const std::vector<row>& all, const std::vector<std::string>& keys) {
  const auto matches = [](const row& row, const std::string& key) {
    return row.name == key || row.kind == key;
  };
  for (const auto& key : keys)
    if (std::ranges::none_of(all, [&](const row& row) { return matches(row, key); }))
      throw std::runtime_error("no case or kind is named '" + key + "'; --list prints them");

  std::vector<row> chosen;
  for (const row& row : all)
    if (keys.empty() || std::ranges::any_of(keys, [&](auto& key) { return matches(row, key); }) ||
        (row.is_peak() && std::ranges::count(chosen, "bandwidth", &row::kind) > 0))
      chosen.push_back(row);
  return chosen;
}

contestant rival_of(const std::string& backend) {
  if (backend != "hip") return backend == "cuda" ? plain_cuda() : dpcpp();
  contestant own = pisycl("cuda");
  own.name = "pi_cuda";
  return own;
}

int compare(const std::string& backend, const std::vector<std::string>& keys, int rounds,
            bool list) {
  const bool on_gpu = backend == "cuda" || backend == "hip";
  if (rounds == 0) rounds = on_gpu ? 3 : 5;
  const contestant rival = rival_of(backend);
  // A GPU's timings are steady, but starting its driver takes longer than timing a case.
  const auto turn = on_gpu ? turn_length{SIZE_MAX, 0.04} : turn_length{1, 0.15};
  match match(pisycl(backend), rival, turn);
  std::vector<row> all = match.all_rows(), rows = choose(all, keys);
  if (list) {
    for (const row& row : rows) std::cout << row.name << ' ' << row.kind << '\n';
    return 0;
  }

  for (int round = 0; round < rounds; ++round) {
    std::cerr << "Round " << round + 1 << " of " << rounds << '\n';
    match.play_round(rows, round,
                     backend == "opencl" ? std::optional(bare_opencl()) : std::nullopt);
  }
  for (const row& measured : rows) *std::ranges::find(all, measured.name, &row::name) = measured;

  std::cout << "PiSYCL on " << match.device(ours) << ", " << rival.name << " on "
            << match.device(peer) << "; medians of " << rounds << " rounds.\n\n";
  print_figures(std::cout, rows, rival.name);
  std::cout << '\n';
  print_shares_of_peak(std::cout, all);
  if (backend == "cuda")
    print_gpu_targets(std::cout, all);
  else if (backend == "hip")
    print_hip_targets(std::cout, all);
  else if (backend == "opencl")
    print_opencl_targets(std::cout, all);
  else
    print_cpu_targets(std::cout, all, match.warm_start_maps_llvm());
  return std::ranges::any_of(rows, [](const row& row) { return row.failed[0] || row.failed[1]; });
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
  std::string peer = "dpcpp";
  std::string backend;
  std::vector<std::string> keys;
  int rounds = 0;
  bool list = false;
  CLI::App app("Runs the benchmarks with PiSYCL and a peer in turns, and prints Markdown tables.\n"
               "Exits with 1 if a program fails or computes a wrong result.");
  app.add_option("cases", keys, "Names or kinds of the cases to run; all by default");
  app.add_option("--peer", peer, "dpcpp compares on the CPU, cuda on the GPU")
      ->transform(CLI::IsMember({"dpcpp", "cuda"}, CLI::ignore_case))
      ->capture_default_str();
  app.add_option("--backend", backend,
                 "Instead: opencl against DPC++ on its driver, or hip against pi_cuda")
      ->transform(CLI::IsMember({"opencl", "hip"}, CLI::ignore_case));
  app.add_option("--rounds", rounds, "5 on the CPU and 3 on the GPU by default")
      ->check(CLI::Range(1, 1000));
  app.add_flag("--list", list, "Print the name and kind of each case");
  CLI11_PARSE(app, argc, argv);

  if (backend.empty()) backend = peer == "cuda" ? "cuda" : "native_cpu";
  return bench::compare(backend, keys, rounds, list);
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 1;
}
