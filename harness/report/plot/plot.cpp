#include "report/plot/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace invar2d::harness {
namespace {

/// At most five characters for all that a profile meets: 0.25, 300, 20k, 1.5M.
std::string tick_label(double value) {
  constexpr std::array suffixes{"", "k", "M", "G", "T"};
  std::size_t suffix = 0;
  for (; value >= 999.5 && suffix + 1 < suffixes.size(); ++suffix) {
    value /= 1000;
  }
  return fmt::format("{:.3g}{}", value, suffixes[suffix]);
}

/// Holds the powers of ten that it spans.
struct LogAxis {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void cover(double value) {
    low = std::min(low, std::log10(value));
    high = std::max(high, std::log10(value));
  }

  [[nodiscard]] double place(double value) const {
    return high > low ? (std::log10(value) - low) / (high - low) : 0.5;
  }
};

/// Widens the axis to whole powers of ten, and marks seven of them at the most.
std::vector<ScalingTick> mark_decades(LogAxis& axis) {
  axis.low = std::floor(axis.low);
  const double decades = std::max(1.0, std::ceil(axis.high) - axis.low);
  const double stride = std::ceil(decades / 6);
  const auto strides = static_cast<int>(std::ceil(decades / stride));
  axis.high = axis.low + strides * stride;
  std::vector<ScalingTick> ticks;
  for (int k = 0; k <= strides; ++k) {
    ticks.push_back({1.0 * k / strides, tick_label(std::pow(10.0, axis.low + k * stride))});
  }
  return ticks;
}

/// The sizes that were run, but for those too close to be read.
std::vector<ScalingTick> mark_sizes(std::vector<double> sizes, const LogAxis& axis) {
  std::sort(sizes.begin(), sizes.end());
  std::vector<ScalingTick> ticks;
  for (const double size : sizes) {
    if (ticks.empty() || axis.place(size) >= ticks.back().at + 0.19) {
      ticks.push_back({axis.place(size), tick_label(size)});
    }
  }
  return ticks;
}

std::optional<double> fitted_slope(const Profile& profile, ProfiledPhase broad_phase,
                                   double ProfileRow::*value) {
  // What is taken per body grows by one power less than the whole.
  const bool per_body = value == &ProfileRow::ns_per_body_step;
  const auto measure = std::ranges::find(
      growing_measures, per_body ? &ProfileRow::ns_per_step : value, &GrowingMeasure::value);
  const auto fit = std::ranges::find(profile.fits, broad_phase, &ProfileFit::broad_phase);
  const std::optional<double> exponent =
      fit == profile.fits.end() ? std::nullopt
                                : fit->exponents.at(measure - growing_measures.begin());
  return exponent && per_body ? *exponent - 1 : exponent;
}

void add_scaling_plot(const Profile& profile, std::string title, double ProfileRow::*value,
                      std::vector<ScalingPlot>& plots) {
  LogAxis x;
  LogAxis y;
  std::vector<double> sizes;
  for (const ProfileRow& row : profile.rows) {
    if (row.*value > 0) {
      sizes.push_back(static_cast<double>(row.bodies));
      x.cover(sizes.back());
      y.cover(row.*value);
    }
  }
  if (sizes.empty()) {
    return;
  }
  ScalingPlot plot{std::move(title), mark_sizes(sizes, x), mark_decades(y)};
  for (const ProfileRow& row : profile.rows) {
    if (row.*value > 0) {
      if (plot.curves.empty() || plot.curves.back().broad_phase != row.broad_phase) {
        plot.curves.push_back({row.broad_phase, {}, fitted_slope(profile, row.broad_phase, value)});
      }
      plot.curves.back().points.push_back(
          {x.place(static_cast<double>(row.bodies)), y.place(row.*value)});
    }
  }
  plots.push_back(std::move(plot));
}

}  // namespace

std::vector<ScalingPlot> scaling_plots(const Profile& profile) {
  std::vector<ScalingPlot> plots;
  add_scaling_plot(profile, "pair checks per step", &ProfileRow::pair_checks_per_step, plots);
  add_scaling_plot(profile, "ns per body-step", &ProfileRow::ns_per_body_step, plots);
  return plots;
}

}  // namespace invar2d::harness
