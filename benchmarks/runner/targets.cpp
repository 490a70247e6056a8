#include "targets.hpp"

#include "../cases/median.hpp"
#include "report.hpp"

#include <cmath>
#include <string_view>

namespace bench {
namespace {

/// The speedup at 10% more time.
constexpr double within_a_tenth = 1 / 1.1;

struct verdict {
  std::string measured;
  std::string holds = "not measured";
};

verdict judge(const std::string& measured, bool holds) { return {measured, holds ? "yes" : "no"}; }

/// The cases that a target covers, chosen by kind or by name.
class selection {
public:
  selection(const std::vector<row>& rows, std::initializer_list<std::string_view> keys) {
    for (const row& row : rows) {
      if (!std::ranges::count(keys, row.kind) && !std::ranges::count(keys, row.name)) continue;
      if (const auto ratio = speedup(row)) {
        speedups_.emplace_back(*ratio, row.name);
        figures_.emplace_back(median(row.figures[ours]), row.name);
      } else if (row.failed[ours]) {
        gap_ = judge(row.name + " failed", false);
      } else if (!gap_) {
        gap_ = verdict{};
      }
    }
    if (speedups_.empty() && !gap_) gap_ = verdict{};
  }

  verdict each_at_least(double bound) const {
    if (gap_) return *gap_;
    const auto [ratio, name] = std::ranges::min(speedups_);
    return judge(number(ratio) + "x" + (speedups_.size() > 1 ? " (" + name + ")" : ""),
                 ratio >= bound);
  }

  verdict mean_at_least(double bound) const {
    if (gap_) return *gap_;
    double logarithms = 0;
    for (const auto& [ratio, name] : speedups_) logarithms += std::log(ratio);
    const double mean = std::exp(logarithms / speedups_.size());
    return judge(number(mean) + "x", mean >= bound);
  }

  verdict each_reaches(double percent, std::optional<double> peak) const {
    if (gap_ || !peak) return gap_.value_or(verdict{});
    const auto [rate, name] = std::ranges::min(figures_);
    const double share = 100 * rate / *peak;
    return judge(number(share) + "% (" + name + ")", share >= percent);
  }

private:
  std::vector<std::pair<double, std::string>> speedups_, figures_;
  std::optional<verdict> gap_; ///< Set if a case has no speedup.
};

verdict memory_under(const std::vector<row>& rows, double mib) {
  const auto memory = std::ranges::find(rows, "peak_memory", &row::name);
  if (memory == rows.end() || !memory->has(ours)) return {};
  const double used = median(memory->figures[ours]);
  return judge(number(used) + " MiB", used < mib);
}

void print_targets(std::ostream& out, const std::vector<std::pair<std::string, verdict>>& targets) {
  out << "| Target | Measured | Holds |\n|---|---|---|\n";
  for (const auto& [target, verdict] : targets)
    out << "| " << target << " | " << verdict.measured << " | " << verdict.holds << " |\n";
}

} // namespace

void print_cpu_targets(std::ostream& out, const std::vector<row>& rows,
                       std::optional<bool> maps_llvm) {
  const selection kernels(rows, {"kernel"});
  const selection allocations(rows, {"allocate_4k", "allocate_64m", "allocate_write_64m"});
  print_targets(
      out, {{"Submit and wait: 10x", selection(rows, {"submit"}).each_at_least(10)},
            {"Each chain of small kernels: 5x", selection(rows, {"chain"}).each_at_least(5)},
            {"Host task: 5x", selection(rows, {"host_task"}).each_at_least(5)},
            {"Each allocation: 5x", allocations.each_at_least(5)},
            {"Kernels, geometric mean: 2x", kernels.mean_at_least(2)},
            {"Each kernel: 1x", kernels.each_at_least(1)},
            {"Each element-wise chain: 2x", selection(rows, {"fusion"}).each_at_least(2)},
            {"Each feature: 1x", selection(rows, {"feature"}).each_at_least(1)},
            {"Compile: 3x", selection(rows, {"compile"}).each_at_least(3)},
            {"Cold start: 1.5x", selection(rows, {"cold_start"}).each_at_least(1.5)},
            {"Warm start: 5x", selection(rows, {"warm_start"}).each_at_least(5)},
            {"Warm start: under 25 MiB", memory_under(rows, 25)},
            {"Warm start: LLVM not mapped",
             maps_llvm ? judge(*maps_llvm ? "mapped" : "not mapped", !*maps_llvm) : verdict{}}});
}

void print_opencl_targets(std::ostream& out, const std::vector<row>& rows) {
  const selection kernels(rows, {"kernel"});
  std::vector<std::pair<std::string, verdict>> targets{
      {"Kernels, geometric mean: 1x", kernels.mean_at_least(1)},
      {"Each kernel: 1x", kernels.each_at_least(1)}};
  for (const row& row : rows) {
    if (!row.runs_on_bare_opencl()) continue;
    verdict& result =
        targets
            .emplace_back('`' + row.name + "`: half of DPC++'s time above bare OpenCL", verdict{})
            .second;
    if (row.floor.empty() || !speedup(row)) continue;
    const double bare = median(row.floor);
    const double own = median(row.figures[ours]) - bare, theirs = median(row.figures[peer]) - bare;
    result =
        judge((own < 0 ? "-" : "") + number(std::abs(own)) + " against " + (theirs < 0 ? "-" : "") +
                  number(std::abs(theirs)) + ' ' + row.unit + ", above " + number(bare),
              own <= theirs / 2);
  }
  print_targets(out, targets);
}

void print_gpu_targets(std::ostream& out, const std::vector<row>& rows) {
  const selection kernels(rows, {"kernel"}), allocations(rows, {"allocate_4k", "allocate_64m"});
  const selection compute(rows, {"matrix_product", "nbody", "exp_log_sin", "divergent_loop"});
  const selection copies(
      rows, {"copy_pageable", "copy_to_pageable", "copy_pageable_large", "copy_to_pageable_large"});
  print_targets(
      out,
      {{"Submit and wait: within 10%", selection(rows, {"submit"}).each_at_least(within_a_tenth)},
       {"Each chain of small kernels: 2.5x", selection(rows, {"chain"}).each_at_least(2.5)},
       {"Each element-wise chain: 2x", selection(rows, {"fusion"}).each_at_least(2)},
       {"Each map, fill and reduction: 90% of the peak",
        selection(rows, {"bandwidth"}).each_reaches(90, peak_bandwidth(rows))},
       {"Each large pageable copy: 2x", copies.each_at_least(2)},
       {"Allocate and free: 10x", allocations.each_at_least(10)},
       {"Each compute-bound kernel: 0.95x", compute.each_at_least(0.95)},
       {"Kernels, geometric mean: within 10%", kernels.mean_at_least(within_a_tenth)},
       {"Each kernel: within 10%", kernels.each_at_least(within_a_tenth)}});
}

void print_hip_targets(std::ostream& out, const std::vector<row>& rows) {
  const selection kernels(rows, {"kernel"});
  print_targets(
      out,
      {{"Submit and wait: within 10%", selection(rows, {"submit"}).each_at_least(within_a_tenth)},
       {"Each chain: within 10%", selection(rows, {"chain"}).each_at_least(within_a_tenth)},
       {"Kernels, geometric mean: within 10%", kernels.mean_at_least(within_a_tenth)},
       {"Each kernel: within 10%", kernels.each_at_least(within_a_tenth)}});
}

} // namespace bench
