#pragma once

#include "contestant.hpp"
#include "row.hpp"

#include <optional>

namespace bench {

/// Measures two contestants in turns, so that a change in the machine's load hits both.
class match {
public:
  match(const contestant& our_side, const contestant& peer_side);

  /// Every case, with no figures yet.
  std::vector<row> all_rows() const;

  /// Adds one figure for each side to each row. `cases_per_process` above one saves start-up time
  /// at the cost of longer turns. A failure is printed and marked in its row.
  void play_round(std::vector<row>& rows, int round, std::size_t cases_per_process);

  /// Whether our vector add loads LLVM when the cache is warm; nothing if it does not run.
  std::optional<bool> warm_start_maps_llvm() const;

  const std::string& device(side who) const { return devices_[who]; }

private:
  void run_suite(side who, const std::vector<row*>& rows);
  void run_vector_add(side who, row& row) const;

  std::array<contestant, 2> sides_;
  std::array<std::string, 2> devices_;
  support::temporary_folder cache_;
};

} // namespace bench
