#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.hpp"

// Log-log plots of a profile, on which a power law is a straight line.

namespace invar2d::harness {

struct ScalingTick {
  double at = 0;
  std::string label;
};

/// From 0 at the lower left to 1 at the upper right.
struct ScalingPoint {
  double x = 0;
  double y = 0;
};

struct ScalingCurve {
  ProfiledPhase broad_phase = BroadPhase::automatic;
  std::vector<ScalingPoint> points;
  std::optional<double> slope;  ///< of the power law that fits best
  bool is_baseline = false;
};

struct ScalingPlot {
  std::string title;
  std::vector<ScalingTick> x_ticks;  ///< of bodies
  std::vector<ScalingTick> y_ticks;
  std::vector<ScalingCurve> curves;
};

/// Pair checks per step and time per body-step, each unless it has no value above zero.
[[nodiscard]] std::vector<ScalingPlot> scaling_plots(const Profile& profile);

/// For a page: those, and each other count that has outgrown its baseline, with the baseline's
/// curves too.
[[nodiscard]] std::vector<ScalingPlot> compared_plots(const Profile& profile);

/// The plots side by side, within 80 columns. Empty if there are none.
[[nodiscard]] std::string scaling_text(const Profile& profile);
/// The same as a picture: one `svg` element, which is a file too.
[[nodiscard]] std::string scaling_svg(const Profile& profile);
/// One plot for a page, whose text colour it takes.
[[nodiscard]] std::string scaling_panel_svg(const ScalingPlot& plot);

}  // namespace invar2d::harness
