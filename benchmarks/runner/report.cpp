#include "report.hpp"

#include "../cases/median.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace bench {
namespace {

/// At least three significant digits, and no exponent.
std::string number(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  std::ostringstream text;
  text << std::fixed << std::setprecision(std::max(decimals, 0)) << value;
  return text.str();
}

double speedup(const row& row, double our_figure, double peer_figure) {
  return row.unit.ends_with("/s") ? our_figure / peer_figure : peer_figure / our_figure;
}

std::string cell(const row& row, side who) {
  if (row.failed[who]) return "failed";
  return row.has(who) ? number(median(row.figures[who])) : "not run";
}

std::string range_over_rounds(const row& row) {
  std::vector<double> ratios(row.figures[ours].size());
  for (std::size_t i = 0; i < ratios.size(); ++i)
    ratios[i] = speedup(row, row.figures[ours][i], row.figures[peer][i]);
  return number(std::ranges::min(ratios)) + " to " + number(std::ranges::max(ratios));
}

struct verdict {
  std::string measured;
  std::string holds = "not measured";
};

verdict judge(const std::string& measured, bool holds) { return {measured, holds ? "yes" : "no"}; }

/// The cases that a target covers, chosen by kind or by name.
class selection {
public:
  selection(const std::vector<row>& rows, const std::string& key) {
    for (const row& row : rows) {
      if (row.kind != key && row.name != key) continue;
      if (const auto ratio = speedup(row))
        speedups_.emplace_back(*ratio, row.name);
      else if (row.failed[ours])
        gap_ = judge(row.name + " failed", false);
      else if (!gap_)
        gap_ = verdict{};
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

private:
  std::vector<std::pair<double, std::string>> speedups_;
  std::optional<verdict> gap_; ///< Set if a case has no speedup.
};

verdict memory_under(const std::vector<row>& rows, double mib) {
  const auto memory = std::ranges::find(rows, "peak_memory", &row::name);
  if (memory == rows.end() || !memory->has(ours)) return {};
  return judge(cell(*memory, ours) + " MiB", median(memory->figures[ours]) < mib);
}

void print_targets(std::ostream& out, const std::vector<std::pair<std::string, verdict>>& targets) {
  out << "| Target | Measured | Holds |\n|---|---|---|\n";
  for (const auto& [target, verdict] : targets)
    out << "| " << target << " | " << verdict.measured << " | " << verdict.holds << " |\n";
}

} // namespace

std::optional<double> speedup(const row& row) {
  if (!row.has(ours) || !row.has(peer)) return std::nullopt;
  return speedup(row, median(row.figures[ours]), median(row.figures[peer]));
}

void print_figures(std::ostream& out, const std::vector<row>& rows, const std::string& peer_name) {
  out << "| Case | Unit | PiSYCL | " << peer_name << " | Speedup | By round |\n"
      << "|---|---|--:|--:|--:|--:|\n";
  for (const row& row : rows) {
    out << "| `" << row.name << "` | " << row.unit << " | " << cell(row, ours) << " | "
        << cell(row, peer) << " | ";
    if (const auto ratio = speedup(row))
      out << number(*ratio) << "x | " << range_over_rounds(row) << " |\n";
    else
      out << " |  |\n";
  }
}

void print_cpu_targets(std::ostream& out, const std::vector<row>& rows,
                       std::optional<bool> maps_llvm) {
  const selection kernels(rows, "kernel");
  print_targets(
      out, {{"Submit and wait: 5x", selection(rows, "submit").each_at_least(5)},
            {"Each chain: 2x", selection(rows, "chain").each_at_least(2)},
            {"Kernels, geometric mean: 1x", kernels.mean_at_least(1)},
            {"Each kernel: 0.5x", kernels.each_at_least(0.5)},
            {"Each feature: 1x", selection(rows, "feature").each_at_least(1)},
            {"Compile: 2x", selection(rows, "compile").each_at_least(2)},
            {"Warm start: 3x", selection(rows, "warm_start").each_at_least(3)},
            {"Warm start: under 25 MiB", memory_under(rows, 25)},
            {"Warm start: LLVM not mapped",
             maps_llvm ? judge(*maps_llvm ? "mapped" : "not mapped", !*maps_llvm) : verdict{}}});
}

void print_opencl_targets(std::ostream& out, const std::vector<row>& rows) {
  const selection kernels(rows, "kernel");
  std::vector<std::pair<std::string, verdict>> targets{
      {"Kernels, geometric mean: 1x", kernels.mean_at_least(1)},
      {"Each kernel: 1x", kernels.each_at_least(1)}};
  for (const row& row : rows) {
    if (row.kind != "submit" && row.kind != "chain") continue;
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
  constexpr double bound = 1 / 1.1; // At most 10% more time.
  const selection kernels(rows, "kernel");
  print_targets(out,
                {{"Submit and wait: within 10%", selection(rows, "submit").each_at_least(bound)},
                 {"Each chain: within 10%", selection(rows, "chain").each_at_least(bound)},
                 {"Kernels, geometric mean: within 10%", kernels.mean_at_least(bound)},
                 {"Each kernel: within 10%", kernels.each_at_least(bound)}});
}

} // namespace bench
