#include "report.hpp"

#include "../cases/median.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace bench {
namespace {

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

} // namespace

std::string number(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  std::ostringstream text;
  text << std::fixed << std::setprecision(std::max(decimals, 0)) << value;
  return text.str();
}

std::optional<double> speedup(const row& row) {
  if (!row.has(ours) || !row.has(peer)) return std::nullopt;
  return speedup(row, median(row.figures[ours]), median(row.figures[peer]));
}

std::optional<double> peak_bandwidth(const std::vector<row>& rows) {
  std::optional<double> best;
  for (const row& row : rows) {
    if (!row.is_peak()) continue;
    if (!row.has(peer)) return std::nullopt;
    best = std::max(best.value_or(0), median(row.figures[peer]));
  }
  return best;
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

void print_shares_of_peak(std::ostream& out, const std::vector<row>& rows) {
  const auto peak = peak_bandwidth(rows);
  if (!peak) return;
  out << "| Share of " << number(*peak) << " GB/s | PiSYCL | CUDA |\n|---|--:|--:|\n";
  for (const row& row : rows) {
    if (row.kind != "bandwidth" || !speedup(row)) continue;
    out << "| `" << row.name << "` |";
    for (side who : {ours, peer})
      out << ' ' << number(100 * median(row.figures[who]) / *peak) << "% |";
    out << '\n';
  }
  out << '\n';
}

} // namespace bench
