#include "level/welding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace invar2d::harness::levels {
namespace {

/// One axis of the grid, and the places along it at which shapes meet the borders that run that
/// way.
class WeldAxis {
 public:
  explicit WeldAxis(double cell_size) : size_(cell_size), reach_(std::min(0.5, cell_size / 16)) {}

  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] double cell_of(double place) const { return std::floor(place / size_); }
  [[nodiscard]] double nearest_border(double place) const {
    return size_ * std::round(place / size_);
  }
  [[nodiscard]] bool is_at_border(double place) const {
    return std::abs(place - nearest_border(place)) <= reach_;
  }

  void note_meeting(double place) { settled_[within_cell(place)]; }

  /// Meetings that are nearly alike come to share one place. A group that is too wide for that is
  /// parted at its widest gap, so that the smallest steps are the ones to close.
  void settle(Effort& effort) {
    std::vector<double> places;
    for (const auto& meeting : settled_) {
      places.push_back(meeting.first);
    }
    for (std::vector<std::span<const double>> groups{places}; !places.empty() && !groups.empty();) {
      const std::span<const double> group = groups.back();
      groups.pop_back();
      effort.spend(static_cast<double>(group.size()) / 16);
      if (const std::optional<double> shared = shared_place(group)) {
        for (const double place : group) {
          settled_[place] = *shared;
        }
        continue;
      }
      std::size_t widest = 1;
      for (std::size_t k = 2; k < group.size(); ++k) {
        widest = group[k] - group[k - 1] > group[widest] - group[widest - 1] ? k : widest;
      }
      groups.insert(groups.end(), {group.first(widest), group.subspan(widest)});
    }
  }

  [[nodiscard]] double settled(double place) const {
    return settled_.at(within_cell(place)) + size_ * cell_of(place);
  }

 private:
  [[nodiscard]] double within_cell(double place) const { return place - size_ * cell_of(place); }

  /// A whole pixel was meant, and stays where it is.
  [[nodiscard]] std::optional<double> shared_place(std::span<const double> group) const {
    const auto whole = std::find_if(group.begin(), group.end(),
                                    [](double place) { return place == std::round(place); });
    const double shared = whole != group.end() ? *whole : (group.front() + group.back()) / 2;
    const bool is_near = shared - group.front() < reach_ && group.back() - shared < reach_;
    return is_near || group.size() == 1 ? std::optional(shared) : std::nullopt;
  }

  double size_;
  double reach_;
  std::map<double, double> settled_;  ///< for each meeting, within a cell
};

using WeldAxes = std::array<WeldAxis, 2>;

/// Takes off what a round outline has just beyond a border.
void trim_curve(Stroke& curve, const WeldAxes& axes) {
  const Bounds bounds = bounds_of(curve.points);
  for (const int axis : {0, 1}) {
    const WeldAxis& own = axes[static_cast<std::size_t>(axis)];
    const auto limit = [&](double end) {
      return own.is_at_border(end) ? own.nearest_border(end) : end;
    };
    for (Vec2& point : curve.points) {
      point[axis] =
          std::min(std::max(point[axis], limit(bounds.low[axis])), limit(bounds.high[axis]));
    }
  }
}

/// The coordinates on one axis at which a stroke meets the borders that run that way: with a
/// corner, or with an edge that crosses them at a right angle.
std::set<double> meetings_of(const Stroke& stroke, int axis, const WeldAxes& axes) {
  const WeldAxis& across = axes[static_cast<std::size_t>(1 - axis)];
  std::set<double> meetings;
  for (std::size_t k = 0; k < stroke.points.size() && !stroke.is_curve; ++k) {
    const Vec2& point = stroke.points[k];
    const Vec2& next = stroke.points[(k + 1) % stroke.points.size()];
    if (!axes[static_cast<std::size_t>(axis)].is_at_border(point[axis]) &&
        (across.is_at_border(point[1 - axis]) ||
         (point[axis] == next[axis] &&
          across.cell_of(point[1 - axis]) != across.cell_of(next[1 - axis])))) {
      meetings.insert(point[axis]);
    }
  }
  return meetings;
}

/// Points that share a coordinate go on sharing it, so that a level edge stays level. A border goes
/// before a meeting, and that before a corner of an earlier stroke.
void move_corners(Stroke& stroke, const std::vector<Vec2>& earlier_corners, const WeldAxes& axes) {
  const Stroke drawn = stroke;
  for (const int axis : {0, 1}) {
    const WeldAxis& own = axes[static_cast<std::size_t>(axis)];
    std::map<double, double> moves;
    for (const double place : meetings_of(drawn, axis, axes)) {
      moves[place] = own.settled(place);
    }
    for (const Vec2& point : drawn.points) {
      for (const Vec2& corner : earlier_corners) {
        if (std::abs(corner.x() - point.x()) <= axes[0].reach() &&
            std::abs(corner.y() - point.y()) <= axes[1].reach()) {
          moves.try_emplace(point[axis], corner[axis]);
        }
      }
    }
    for (Vec2& point : stroke.points) {
      const double place = point[axis];
      point[axis] = own.is_at_border(place) ? own.nearest_border(place)
                                            : moves.try_emplace(place, place).first->second;
    }
  }
}

void weld_tile(Drawing& tile, const WeldAxes& axes, Effort& effort) {
  std::vector<Vec2> corners;
  for (Stroke& stroke : tile) {
    Stroke welded = stroke;
    if (stroke.is_curve) {
      trim_curve(welded, axes);
    } else {
      effort.spend(static_cast<double>(stroke.points.size() * corners.size()) / 16);
      move_corners(welded, corners, axes);
      corners.insert(corners.end(), welded.points.begin(), welded.points.end());
    }
    // What was drawn thinner than a slip of the hand must not vanish.
    const Bounds bounds = bounds_of(welded.points);
    if (stroke.is_line ? bounds.low != bounds.high
                       : area_of(welded.points) >= area_of(stroke.points) / 4) {
      stroke = welded;
    }
  }
}

}  // namespace

void weld(std::span<Drawing> tiles, const Vec2& cell_size, Effort& effort) {
  WeldAxes axes{WeldAxis(cell_size.x()), WeldAxis(cell_size.y())};
  for (const Drawing& tile : tiles) {
    for (const Stroke& stroke : tile) {
      for (const int axis : {0, 1}) {
        for (const double place : meetings_of(stroke, axis, axes)) {
          axes[static_cast<std::size_t>(axis)].note_meeting(place);
        }
      }
    }
  }
  for (WeldAxis& axis : axes) {
    axis.settle(effort);
  }
  for (Drawing& tile : tiles) {
    weld_tile(tile, axes, effort);
  }
}

}  // namespace invar2d::harness::levels
