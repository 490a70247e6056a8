#include "chart.hpp"

#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace bench {
namespace {

// In pixels.
constexpr int panel_width = 520, name_width = 170, figure_width = 50;
constexpr int row_height = 15, top = 56, bottom = 12;

constexpr const char* gain_colour = "#2b6cb0";
constexpr const char* loss_colour = "#dd6b20";

/// The cells of a table's row, without their padding and code marks.
std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream text(line.substr(1));
  for (std::string cell; std::getline(text, cell, '|');) {
    std::erase(cell, '`');
    cell.erase(0, cell.find_first_not_of(' '));
    cell.erase(cell.find_last_not_of(' ') + 1);
    cells.push_back(cell);
  }
  return cells;
}

void draw_text(std::ostream& out, double x, int y, const char* anchor, const std::string& text,
               const char* attributes = "") {
  out << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << '\'' << attributes
      << '>';
  for (const char letter : text) {
    if (letter == '&' || letter == '<')
      out << "&#" << static_cast<int>(letter) << ';';
    else
      out << letter;
  }
  out << "</text>\n";
}

void draw_box(std::ostream& out, double x, int y, double width, int height, const char* colour) {
  out << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height
      << "' fill='" << colour << "'/>\n";
}

/// Places speedups from `least` to `greatest` between a panel's names and its last figure.
struct scale {
  double least = 0.5, greatest = 2;

  double x(double speedup) const {
    return name_width + (panel_width - name_width - figure_width) * std::log(speedup / least) /
                            std::log(greatest / least);
  }
};

void draw_panel(std::ostream& out, const panel& panel, const scale& scale) {
  const int height = static_cast<int>(panel.bars.size()) * row_height;
  draw_text(out, name_width, 22, "start", panel.title, " font-size='14' font-weight='bold'");
  for (const double tick : {0.001, 0.01, 0.1, 1.0, 2.0, 10.0, 100.0, 1000.0}) {
    if (tick < scale.least || tick > scale.greatest) continue;
    std::ostringstream label;
    label << tick << 'x';
    draw_text(out, scale.x(tick), top - 10, "middle", label.str());
    draw_box(out, scale.x(tick) - 0.5, top - 5, 1, height + 5, "#ddd");
  }

  const double even = scale.x(1);
  int y = top;
  for (const auto& [name, speedup] : panel.bars) {
    const double end = scale.x(speedup);
    draw_text(out, name_width - 8, y + 10, "end", name);
    draw_box(out, std::min(even, end), y + 1, std::abs(end - even), row_height - 4,
             speedup < 1 ? loss_colour : gain_colour);
    // A slight loss has almost no bar, so its figure has the colour too.
    const std::string colour = std::string(" fill='") + (speedup < 1 ? loss_colour : "#222") + '\'';
    draw_text(out, std::max(even, end) + 4, y + 10, "start", number(speedup) + 'x', colour.c_str());
    y += row_height;
  }
  draw_box(out, even - 0.5, top - 5, 1, height + 5, "#222");
}

} // namespace

std::vector<panel> read_panels(std::istream& markdown) {
  std::vector<panel> panels;
  std::string heading;
  std::size_t column = 0; // Of the speedups; zero outside their tables.
  for (std::string line; std::getline(markdown, line);) {
    if (!line.starts_with('|')) {
      if (line.starts_with('#')) heading = line.erase(0, line.find_first_not_of("# "));
      column = 0;
      continue;
    }
    const auto cells = cells_of(line);
    if (const auto header = std::ranges::find(cells, "Speedup"); header != cells.end()) {
      column = header - cells.begin();
      panels.push_back({heading, {}});
    } else if (double speedup = 0; column > 0 && column < cells.size() &&
                                   std::istringstream(cells[column]) >> speedup && speedup > 0) {
      panels.back().bars.push_back({cells[0], speedup});
    }
  }
  std::erase_if(panels, [](const panel& panel) { return panel.bars.empty(); });
  return panels;
}

void draw_chart(std::ostream& out, const std::vector<panel>& panels) {
  scale scale;
  std::size_t rows = 0;
  for (const panel& panel : panels) {
    rows = std::max(rows, panel.bars.size());
    for (const bar& bar : panel.bars)
      scale = {std::min(scale.least, bar.speedup), std::max(scale.greatest, bar.speedup)};
  }

  const int width = static_cast<int>(panels.size()) * panel_width;
  const int height = top + static_cast<int>(rows) * row_height + bottom;
  out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' viewBox='0 0 " << width << ' ' << height
      << "' font-family='sans-serif' font-size='11' fill='#222'>\n";
  draw_box(out, 0, 0, width, height, "white");
  for (std::size_t i = 0; i < panels.size(); ++i) {
    out << "<g transform='translate(" << i * panel_width << ")'>\n";
    draw_panel(out, panels[i], scale);
    out << "</g>\n";
  }
  out << "</svg>\n";
}

} // namespace bench
