// Turns figures into Markdown tables.
#pragma once

#include "row.hpp"

#include <optional>
#include <ostream>

namespace bench {

/// At least three significant digits, and no exponent.
std::string number(double value);

/// How many times better our median is than the peer's; nothing unless both sides have one.
std::optional<double> speedup(const row& row);

/// The best of the peak rows, in GB/s; nothing unless all of them were measured.
std::optional<double> peak_bandwidth(const std::vector<row>& rows);

void print_figures(std::ostream& out, const std::vector<row>& rows, const std::string& peer_name);

/// Each measured bandwidth row as a percentage of the peak, and an empty line. Prints nothing if
/// there is no peak.
void print_shares_of_peak(std::ostream& out, const std::vector<row>& rows);

} // namespace bench
