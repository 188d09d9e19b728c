#include <fmt/core.h>

#include "profile/plot.hpp"

namespace invar2d::harness {
namespace {

constexpr double panel_width = 310;
constexpr double panel_height = 260;
constexpr double panel_pitch = 390;

/// Okabe and Ito's colours, which the colour-blind tell apart. Indexed by `BroadPhase`.
constexpr std::array curve_colours{"#000000", "#d55e00", "#0072b2", "#e69f00", "#009e73"};

/// `automatic` is dashed, since it lies on the curve of its choice.
std::string curve_style(BroadPhase broad_phase) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="2"{})",
                     curve_colours.at(static_cast<std::size_t>(broad_phase)),
                     broad_phase == BroadPhase::automatic ? R"( stroke-dasharray="3 5")" : "");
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
  svg += fmt::format("<path d=\"{}\" stroke=\"#ddd\"/>\n", rules);
  for (const ScalingCurve& curve : plot.curves) {
    std::string corners;
    for (const ScalingPoint point : curve.points) {
      const double x = point.x * panel_width;
      const double y = (1 - point.y) * panel_height;
      corners += fmt::format("{:.1f},{:.1f} ", x, y);
      svg += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x, y,
                         curve_colours.at(static_cast<std::size_t>(curve.broad_phase)));
    }
    svg += fmt::format("<polyline points=\"{}\" {}/>\n", corners, curve_style(curve.broad_phase));
  }
  return svg;
}

}  // namespace

std::string scaling_svg(const Profile& profile) {
  std::string svg =
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 790 375\" width=\"790\" "
      "height=\"375\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\">\n"
      "<title>How work grows with the number of bodies</title>\n"
      "<rect width=\"790\" height=\"375\" fill=\"white\"/>\n";
  double left = 60;
  for (const ScalingPlot& plot : scaling_plots(profile)) {
    svg += fmt::format("<g transform=\"translate({} 35)\">\n{}</g>\n", left, panel_svg(plot));
    left += panel_pitch;
  }
  left = 60;
  for (const ProfileFit& fit : profile.fits) {
    svg += fmt::format("<path d=\"M{} 356h27\" {}/>\n", left, curve_style(fit.broad_phase));
    svg += svg_label(left + 33, 360, "start", broad_phase_name(fit.broad_phase));
    left += 100;
  }
  return svg + "</svg>\n";
}

}  // namespace invar2d::harness
