#pragma once

#include <array>
#include <string>
#include <vector>

namespace bench {

/// Indexes the two sides of a comparison.
enum side : int { ours, peer };

/// One case and its figures, a figure for each round.
struct row {
  std::string name;
  std::string kind;
  std::string unit;
  std::array<std::vector<double>, 2> figures;
  /// A side that failed once has no valid figure.
  std::array<bool, 2> failed{};
  /// Of bare driver calls, if they were measured.
  std::vector<double> floor{};

  bool has(side who) const { return !failed[who] && !figures[who].empty(); }
  /// Only the peer has the hand-tuned kernels that measure the device's peak bandwidth.
  bool is_peak() const { return kind == "peak"; }
  bool runs_on_bare_opencl() const {
    return kind == "submit" || (kind == "chain" && !name.starts_with("solver"));
  }
};

} // namespace bench
