#include "report/plot/plot.hpp"

#include <fmt/format.h>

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

/// The sizes that were run, the largest always, but for those too close to be read.
std::vector<ScalingTick> mark_sizes(std::vector<double> sizes, const LogAxis& axis) {
  constexpr double least_gap = 0.19;
  std::sort(sizes.begin(), sizes.end());
  const double end = axis.place(sizes.back());
  std::vector<ScalingTick> ticks;
  for (const double size : sizes) {
    const double at = axis.place(size);
    if (at <= end - least_gap && (ticks.empty() || at >= ticks.back().at + least_gap)) {
      ticks.push_back({at, tick_label(size)});
    }
  }
  ticks.push_back({end, tick_label(sizes.back())});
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

void add_scaling_plot(const Profile& profile, std::span<const ProfileRow> baseline,
                      std::string title, double ProfileRow::*value,
                      std::vector<ScalingPlot>& plots) {
  const std::array<std::span<const ProfileRow>, 2> sets{profile.rows, baseline};
  LogAxis x;
  LogAxis y;
  std::vector<double> sizes;
  for (const auto rows : sets) {
    for (const ProfileRow& row : rows) {
      if (row.*value > 0) {
        sizes.push_back(static_cast<double>(row.bodies));
        x.cover(sizes.back());
        y.cover(row.*value);
      }
    }
  }
  if (sizes.empty()) {
    return;
  }
  ScalingPlot plot{std::move(title), mark_sizes(sizes, x), mark_decades(y)};
  for (const bool is_baseline : {false, true}) {
    for (const ProfileRow& row : sets[is_baseline ? 1 : 0]) {
      if (!(row.*value > 0)) {
        continue;
      }
      if (plot.curves.empty() || plot.curves.back().broad_phase != row.broad_phase ||
          plot.curves.back().is_baseline != is_baseline) {
        plot.curves.push_back(
            {row.broad_phase,
             {},
             is_baseline ? std::nullopt : fitted_slope(profile, row.broad_phase, value),
             is_baseline});
      }
      plot.curves.back().points.push_back(
          {x.place(static_cast<double>(row.bodies)), y.place(row.*value)});
    }
  }
  plots.push_back(std::move(plot));
}

std::vector<ScalingPlot> plots_against(const Profile& profile,
                                       std::span<const ProfileRow> baseline) {
  std::vector<ScalingPlot> plots;
  for (const GrowingMeasure& measure : growing_measures) {
    const bool has_grown = std::ranges::any_of(profile.checks, [&](const ProfileCheck& check) {
      return !check.passed() && check.metric == fmt::format("growth.{}", measure.name);
    });
    if (measure.value == &ProfileRow::pair_checks_per_step || (has_grown && !baseline.empty())) {
      std::string title = fmt::format("{} per step", measure.name);
      std::ranges::replace(title, '_', ' ');
      add_scaling_plot(profile, baseline, std::move(title), measure.value, plots);
    }
  }
  add_scaling_plot(profile, {}, "ns per body-step", &ProfileRow::ns_per_body_step, plots);
  return plots;
}

}  // namespace

std::vector<ScalingPlot> scaling_plots(const Profile& profile) {
  return plots_against(profile, {});
}

std::vector<ScalingPlot> compared_plots(const Profile& profile) {
  return plots_against(profile, profile.baseline_rows);
}

}  // namespace invar2d::harness
