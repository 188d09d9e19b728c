#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/plot/plot.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t chart_rows = 13;
constexpr std::size_t chart_columns = 30;
constexpr std::size_t chart_margin = 7;  ///< a label and the axis
constexpr std::size_t chart_width = 40;

/// A title, the chart, its axis and its labels, each line `chart_width` long.
using ChartLines = std::array<std::string, chart_rows + 3>;

std::size_t chart_column(double x) { return chart_margin + std::lround(x * (chart_columns - 1)); }
std::size_t chart_line(double y) { return chart_rows - std::lround(y * (chart_rows - 1)); }

void write_at(std::string& line, std::size_t column, const std::string& text) {
  line.replace(std::min(column, chart_width - text.size()), text.size(), text);
}

void draw_curve(const ScalingCurve& curve, ChartLines& lines) {
  for (std::size_t k = 1; k < curve.points.size(); ++k) {
    const ScalingPoint from = curve.points[k - 1];
    const ScalingPoint to = curve.points[k];
    const std::size_t first = chart_column(from.x);
    const std::size_t last = chart_column(to.x);
    for (std::size_t column = first + 2; column < last; column += 2) {
      const double share = static_cast<double>(column - first) / static_cast<double>(last - first);
      char& cell = lines[chart_line(from.y + share * (to.y - from.y))][column];
      cell = cell == ' ' ? '.' : cell;
    }
  }
  const char initial = profiled_name(curve.broad_phase).front();
  for (const ScalingPoint point : curve.points) {
    char& cell = lines[chart_line(point.y)][chart_column(point.x)];
    cell = cell == ' ' || cell == '.' || cell == initial ? initial : '*';
  }
}

ChartLines draw_chart(const ScalingPlot& plot) {
  ChartLines lines;
  lines.fill(std::string(chart_width, ' '));
  write_at(lines.front(), chart_margin, plot.title);
  for (std::size_t line = 1; line <= chart_rows; ++line) {
    lines[line][chart_margin - 1] = '|';
  }
  for (const ScalingTick& tick : plot.y_ticks) {
    write_at(lines[chart_line(tick.at)], 0, fmt::format("{:>5} +", tick.label));
  }
  std::string& axis = lines[chart_rows + 1];
  write_at(axis, chart_margin - 1, '+' + std::string(chart_columns, '-'));
  for (const ScalingTick& tick : plot.x_ticks) {
    axis[chart_column(tick.at)] = '+';
    write_at(lines.back(), chart_column(tick.at) - tick.label.size() / 2, tick.label);
  }
  for (const ScalingCurve& curve : plot.curves) {
    draw_curve(curve, lines);
  }
  return lines;
}

}  // namespace

std::string scaling_text(const Profile& profile) {
  const std::vector<ScalingPlot> plots = scaling_plots(profile);
  if (plots.empty()) {
    return {};
  }
  ChartLines joined;
  for (const ScalingPlot& plot : plots) {
    const ChartLines lines = draw_chart(plot);
    for (std::size_t k = 0; k < lines.size(); ++k) {
      joined[k] += lines[k];
    }
  }
  std::string text;
  for (const std::string& line : joined) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  text += std::string(chart_margin, ' ') + "over bodies, log-log:";
  for (const ScalingCurve& curve : plots.back().curves) {
    const std::string name = profiled_name(curve.broad_phase);
    text += fmt::format(" {} {}{}", name.front(), name, profile.is_logged() ? "\n" : ",");
  }
  return profile.is_logged() ? text : text + " * several\n";
}

}  // namespace invar2d::harness
