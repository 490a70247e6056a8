// Turns figures into Markdown tables.
#pragma once

#include "row.hpp"

#include <optional>
#include <ostream>

namespace bench {

/// How many times better our median is than the peer's; nothing unless both sides have one.
std::optional<double> speedup(const row& row);

void print_figures(std::ostream& out, const std::vector<row>& rows, const std::string& peer_name);

/// Each target and whether it holds. `rows` holds every case, measured or not: a target whose
/// cases did not all run is not judged.
void print_cpu_targets(std::ostream& out, const std::vector<row>& rows,
                       std::optional<bool> maps_llvm);
void print_opencl_targets(std::ostream& out, const std::vector<row>& rows);
void print_gpu_targets(std::ostream& out, const std::vector<row>& rows);

} // namespace bench
