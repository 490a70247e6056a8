// Draws the speedups of Markdown tables, as the runner prints them.
#pragma once

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace bench {

struct bar {
  std::string name;
  double speedup;
};

struct panel {
  std::string title;
  std::vector<bar> bars;
};

/// A panel for each table that has a "Speedup" column, titled by the heading above it, if any. The
/// first column names a bar. Rows with no speedup are left out.
std::vector<panel> read_panels(std::istream& markdown);

/// Writes an SVG image with the panels side by side, on one logarithmic scale. There must be at
/// least one panel.
void draw_chart(std::ostream& out, const std::vector<panel>& panels);

} // namespace bench
