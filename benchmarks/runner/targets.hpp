// Judges figures by the project's targets, in Markdown tables.
#pragma once

#include "row.hpp"

#include <optional>
#include <ostream>

namespace bench {

/// Each target and whether it holds. `rows` holds every case, measured or not: a target whose
/// cases did not all run is not judged.
void print_cpu_targets(std::ostream& out, const std::vector<row>& rows,
                       std::optional<bool> maps_llvm);
void print_opencl_targets(std::ostream& out, const std::vector<row>& rows);
void print_gpu_targets(std::ostream& out, const std::vector<row>& rows);
void print_hip_targets(std::ostream& out, const std::vector<row>& rows);

} // namespace bench
