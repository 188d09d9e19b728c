#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/plot/plot.hpp"

namespace invar2d::harness {
namespace {

constexpr double panel_width = 310;
constexpr double panel_height = 260;
constexpr double panel_pitch = 390;

/// Okabe and Ito's colours, which the colour-blind tell apart. Indexed by `BroadPhase`.
constexpr std::array curve_colours{"currentColor", "#d55e00", "#0072b2", "#e69f00", "#009e73"};

/// Dashes tell the curves apart without colour too. `automatic` lies on the curve of its choice.
constexpr std::array curve_dashes{"3 5", "none", "none", "9 3", "9 3 2 3"};

/// Logged counts are alone in their plot, and take a solid line.
std::size_t curve_index(ProfiledPhase broad_phase) {
  return static_cast<std::size_t>(broad_phase.value_or(BroadPhase::grid));
}

std::string curve_style(ProfiledPhase broad_phase) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}")",
                     curve_colours.at(curve_index(broad_phase)),
                     curve_dashes.at(curve_index(broad_phase)));
}

std::string baseline_style(std::string_view colour) {
  return fmt::format(R"(class="baseline" fill="none" stroke="{}" stroke-width="0.8")", colour);
}

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor,
                     text);
}

std::string panel_svg(const ScalingPlot& plot) {
  std::string svg = svg_label(panel_width / 2, -12, "middle", plot.title) +
                    svg_label(panel_width / 2, panel_height + 36, "middle", "bodies");
  std::string rules;
  for (const ScalingTick& tick : plot.x_ticks) {
    rules += fmt::format("M{:.1f} 0v{}", tick.at * panel_width, panel_height);
    svg += svg_label(tick.at * panel_width, panel_height + 18, "middle", tick.label);
  }
  for (const ScalingTick& tick : plot.y_ticks) {
    rules += fmt::format("M0 {:.1f}h{}", (1 - tick.at) * panel_height, panel_width);
    svg += svg_label(-8, (1 - tick.at) * panel_height + 4, "end", tick.label);
  }
  svg += fmt::format("<path d=\"{}\" stroke=\"currentColor\" opacity=\"0.15\"/>\n", rules);
  for (const ScalingCurve& curve : plot.curves) {
    const char* const colour = curve_colours.at(curve_index(curve.broad_phase));
    const std::string marker = curve.is_baseline ? baseline_style(colour) + R"( r="4")"
                                                 : fmt::format(R"(r="3" fill="{}")", colour);
    std::string corners;
    for (const ScalingPoint point : curve.points) {
      const double x = point.x * panel_width;
      const double y = (1 - point.y) * panel_height;
      corners += fmt::format("{:.1f},{:.1f} ", x, y);
      svg += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" {}/>\n", x, y, marker);
    }
    svg += fmt::format("<polyline points=\"{}\" {}/>\n", corners,
                       curve.is_baseline ? baseline_style(colour) : curve_style(curve.broad_phase));
  }
  return svg;
}

std::string legend_svg(const ScalingPlot& plot) {
  std::string svg;
  for (std::size_t k = 0; k < plot.curves.size(); ++k) {
    const ScalingCurve& curve = plot.curves[k];
    const std::size_t row = k / 2;
    const double x = 175 * static_cast<double>(k % 2) - 30;
    const double y = panel_height + 60 + 19 * static_cast<double>(row);
    if (curve.is_baseline) {
      const std::string style = baseline_style("currentColor");
      return svg +
             fmt::format(R"(<path d="M{0} {1}h27" {2}/><circle cx="{3}" cy="{1}" r="4" {2}/>)", x,
                         y - 4, style, x + 13) +
             svg_label(x + 33, y, "start", "the baseline");
    }
    svg += fmt::format("<path d=\"M{} {}h27\" {}/>\n", x, y - 4, curve_style(curve.broad_phase));
    svg += svg_label(x + 33, y, "start",
                     profiled_name(curve.broad_phase) +
                         (curve.slope ? fmt::format(", slope {:.2f}", *curve.slope) : ""));
  }
  return svg;
}

std::string plots_svg(std::span<const ScalingPlot> plots, bool on_white) {
  const double width =
      10 + panel_pitch * static_cast<double>(std::max<std::size_t>(plots.size(), 1));
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} 405\" width=\"{0}\" "
      "height=\"405\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\" "
      "fill=\"currentColor\"{1}>\n<title>How work grows with the number of bodies</title>\n",
      width, on_white ? R"( color="black")" : "");
  svg += on_white ? fmt::format("<rect width=\"{}\" height=\"405\" fill=\"white\"/>\n", width) : "";
  double left = 60;
  for (const ScalingPlot& plot : plots) {
    svg += fmt::format("<g transform=\"translate({} 35)\">\n{}{}</g>\n", left, panel_svg(plot),
                       legend_svg(plot));
    left += panel_pitch;
  }
  return svg + "</svg>\n";
}

}  // namespace

std::string scaling_svg(const Profile& profile) { return plots_svg(scaling_plots(profile), true); }

std::string scaling_panel_svg(const ScalingPlot& plot) { return plots_svg({&plot, 1}, false); }

}  // namespace invar2d::harness
