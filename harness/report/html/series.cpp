#include "report/html/series.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {

void Series::Stretch::take(const Point& point) {
  if (std::isnan(point.value)) {
    gap = gap.value_or(point);
    return;
  }
  // A tie goes to the earlier point in one and to the later in the other, which keeps both of two.
  if (!low || point.value < low->value) {
    low = point;
  }
  if (!high || point.value >= high->value) {
    high = point;
  }
}

void Series::add(std::uint64_t step, double value, bool pinned) {
  const Point point{step, value};
  if (pinned || stretches_.empty()) {
    pinned_.push_back(point);
  }
  if (!stretches_.empty() && step <= last_.step) {
    return;
  }
  if (room_ == 0) {
    if (stretches_.size() == most_stretches_) {
      merge_neighbours();
    }
    stretches_.emplace_back();
    room_ = width_;
  }
  stretches_.back().take(point);
  --room_;
  last_ = point;
}

void Series::merge_neighbours() {
  for (std::size_t k = 0; k < stretches_.size() / 2; ++k) {
    Stretch merged = stretches_[2 * k];
    const Stretch& later = stretches_[2 * k + 1];
    for (const std::optional<Point>& point : {later.low, later.high, later.gap}) {
      if (point) {
        merged.take(*point);
      }
    }
    stretches_[k] = merged;
  }
  stretches_.resize(stretches_.size() / 2);
  width_ *= 2;
}

std::vector<Series::Point> Series::points() const {
  std::vector<Point> points = pinned_;
  for (const Stretch& stretch : stretches_) {
    for (const std::optional<Point>& point : {stretch.low, stretch.high, stretch.gap}) {
      if (point) {
        points.push_back(*point);
      }
    }
  }
  if (!stretches_.empty()) {
    points.push_back(last_);
  }
  std::stable_sort(points.begin(), points.end(),
                   [](const Point& a, const Point& b) { return a.step < b.step; });
  points.erase(std::unique(points.begin(), points.end(),
                           [](const Point& a, const Point& b) { return a.step == b.step; }),
               points.end());
  return points;
}

bool Series::is_all_zero() const {
  return std::all_of(stretches_.begin(), stretches_.end(), [](const Stretch& stretch) {
    return !stretch.gap && stretch.low->value == 0 && stretch.high->value == 0;
  });
}

}  // namespace invar2d::harness
