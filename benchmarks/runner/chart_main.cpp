// Turns the Markdown tables on standard input into an SVG chart on standard output.
#include "chart.hpp"

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) {
  const std::vector<std::string> headings(argv + 1, argv + argc);
  if (std::ranges::any_of(headings, [](const auto& word) { return word.starts_with('-'); })) {
    std::cerr << "Usage: bench-chart [HEADING...] < TABLES.md > CHART.svg\n"
                 "Draws the tables with a Speedup column: those under the headings, or all.\n";
    return 1;
  }

  auto panels = bench::read_panels(std::cin);
  for (const auto& heading : headings)
    if (std::ranges::count(panels, heading, &bench::panel::title) == 0) {
      std::cerr << "bench-chart: no table of speedups is under a heading '" << heading << "'\n";
      return 1;
    }
  if (panels.empty()) {
    std::cerr << "bench-chart: the input has no table of speedups\n";
    return 1;
  }
  std::erase_if(panels, [&](const bench::panel& panel) {
    return !headings.empty() && std::ranges::count(headings, panel.title) == 0;
  });
  bench::draw_chart(std::cout, panels);
}
