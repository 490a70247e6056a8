#pragma once

#include "contestant.hpp"
#include "row.hpp"

#include <optional>

namespace bench {

/// How long a turn of one contestant is.
struct turn_length {
  std::size_t cases;
  double seconds_a_case;
};

/// Measures two contestants in turns, so that a change in the machine's load hits both.
class match {
public:
  match(const contestant& our_side, const contestant& peer_side, turn_length turn);

  /// Every case, with no figures yet.
  std::vector<row> all_rows() const;

  /// Adds one figure for each side to each row. A failure is printed and marked in its row. `floor`
  /// runs the rows that it has too.
  void play_round(std::vector<row>& rows, int round, const std::optional<contestant>& floor);

  /// Whether our vector add loads LLVM when the cache is warm; nothing if it does not run.
  std::optional<bool> warm_start_maps_llvm() const;

  const std::string& device(side who) const { return devices_[who]; }

private:
  /// Gives the figures by name, and whether the program ended well.
  std::pair<std::map<std::string, double>, bool> run_cases(const contestant& who,
                                                           const std::vector<row*>& rows, int round,
                                                           std::string& device) const;
  void run_suite(side who, std::vector<row*> rows, int round);
  void run_vector_add(side who, row& row);

  std::array<contestant, 2> sides_;
  turn_length turn_;
  std::array<std::string, 2> devices_;
  /// This round's warm starts, which give both the time and the memory.
  std::array<std::vector<support::process_result>, 2> warm_starts_;
  /// Lasts for all rounds, so later ones start with the kernels that the first one tuned.
  support::temporary_folder cache_;
};

} // namespace bench
