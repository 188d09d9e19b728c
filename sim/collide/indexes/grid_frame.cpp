#include "collide/indexes/grid_frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "collide/indexes/sample.hpp"

namespace invar2d::detail::indexes {
namespace {

/// A `Spread` that cannot overflow.
struct AxisPlan {
  double first = 0;
  double last = 0;
  double longest = 0;
};

constexpr std::size_t most_samples = 128;
constexpr double least_float = std::numeric_limits<float>::min();
constexpr double greatest_float = std::numeric_limits<float>::max();

/// More cells than this cost more to clear and sum than they save in comparisons.
std::size_t cell_budget(std::size_t count) { return 2 * count + 16; }

AxisPlan to_plan(const Spread& spread) {
  return {spread.first, spread.last,
          std::clamp(double{spread.longest}, least_float, greatest_float)};
}

/// How many cells of `longest / parts` an axis takes, with a little room for rounding.
double cells_wanted(const AxisPlan& axis, int parts) {
  return (axis.last - axis.first) * parts / (axis.longest * 1.001) + 1;
}

/// A quick look at a few boxes: is the largest much like them?
bool sizes_are_even(std::span<const Box> boxes, const AxisPlan& x, const AxisPlan& y) {
  constexpr std::uint32_t count = 8;
  double widths = 0;
  double heights = 0;
  for (std::uint32_t k = 0; k < count; ++k) {
    widths += width(sample_box(boxes, k));
    heights += height(sample_box(boxes, k));
  }
  return x.longest * count <= 2 * widths && y.longest * count <= 2 * heights;
}

/// The value that has `rank` others below it. Reorders them.
double ranked(std::span<double> values, std::size_t rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// The least and the greatest of the values from `low` to `high`, of which there must be one.
std::array<double, 2> range_within(std::span<const double> values, double low, double high) {
  std::array<double, 2> range{high, low};
  for (const double value : values) {
    if (value >= low && value <= high) {
      range = {std::min(range[0], value), std::max(range[1], value)};
    }
  }
  return range;
}

template <class Measure>
std::span<double> take_sample(std::span<const Box> boxes, std::array<double, most_samples>& values,
                              const Measure& measure) {
  const std::size_t count = std::clamp<std::size_t>(boxes.size() / 32, 8, most_samples);
  for (std::uint32_t k = 0; k < count; ++k) {
    values[k] = measure(sample_box(boxes, k));
  }
  return std::span(values).first(count);
}

/// Leaves out the boxes that are over 2.5 times as long as three in four.
void drop_long_boxes(std::span<double> lengths, AxisPlan& axis) {
  const double limit = 2.5 * ranked(lengths, lengths.size() * 3 / 4);
  if (axis.longest > limit) {
    const double usual = 1.15 * range_within(lengths, 0, limit)[1];
    axis.longest = std::clamp(usual, least_float, axis.longest);
  }
}

/// Leaves out the boxes that lie well beyond the middle three quarters.
void drop_far_boxes(std::span<double> lows, AxisPlan& axis) {
  const double low = ranked(lows, lows.size() / 8);
  const double high = ranked(lows, lows.size() - 1 - lows.size() / 8);
  const double fence = 2 * (high - low);
  const auto [first, last] = range_within(lows, low - fence, high + fence);
  const double margin = (last - first) * 4 / static_cast<double>(lows.size()) + axis.longest;
  axis.first = std::max(axis.first, first - margin);
  axis.last = std::min(axis.last, last + margin);
}

/// Covers the axis with at most `cells` cells, none shorter than `longest / parts`.
GridAxis divide_axis(const AxisPlan& axis, int parts, double cells) {
  // A float counts exactly only so far.
  const double count = std::clamp(std::floor(cells), 1.0, double{1U << 22U});
  const double size = std::max(axis.longest / parts, (axis.last - axis.first) / count) * 1.001;
  return {static_cast<float>(axis.first),
          static_cast<float>(std::clamp(1 / size, least_float, greatest_float)),
          static_cast<std::int32_t>(count)};
}

}  // namespace

std::size_t cell_limit(std::size_t count) { return 2 * cell_budget(count) + GridFrame::reach + 1; }

GridFrame plan_grid(std::span<const Box> boxes, const std::array<Spread, 2>& spreads) {
  AxisPlan x = to_plan(spreads[0]);
  AxisPlan y = to_plan(spreads[1]);
  std::array<double, most_samples> values;
  if (!sizes_are_even(boxes, x, y)) {
    drop_long_boxes(take_sample(boxes, values, width), x);
    drop_long_boxes(take_sample(boxes, values, height), y);
  }
  const auto budget = static_cast<double>(cell_budget(boxes.size()));
  if (cells_wanted(x, GridFrame::reach) * cells_wanted(y, 1) > 4 * budget) {
    drop_far_boxes(take_sample(boxes, values, [](const Box& box) { return box.low_x; }), x);
    drop_far_boxes(take_sample(boxes, values, [](const Box& box) { return box.low_y; }), y);
  }

  // Over budget, cells grow alike along both axes, until one of them is a single cell.
  const double columns = cells_wanted(x, GridFrame::reach);
  const double rows = cells_wanted(y, 1);
  const double shrink = std::min(1.0, std::sqrt(budget / (columns * rows)));
  GridFrame frame;
  frame.y = divide_axis(y, 1, std::min(budget / GridFrame::fewest_columns, rows * shrink));
  frame.x = divide_axis(x, GridFrame::reach, std::min(budget / frame.y.cells, columns));
  frame.x.cells = std::max(frame.x.cells, GridFrame::fewest_columns);
  return frame;
}

}  // namespace invar2d::detail::indexes
