#include "audit/supports.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace invar2d::harness {
namespace {

double finite_or_zero(double number) { return std::isfinite(number) ? number : 0; }
V2 finite_or_zero(V2 vector) { return {finite_or_zero(vector.x), finite_or_zero(vector.y)}; }

SupportMotion motion_of(const Track& track, const Surroundings& surroundings) {
  const TraceRow& row = track.last();
  const V2 way = row.is_moved ? V2{} : track.way(surroundings);
  const double turn =
      std::remainder(row[Column::angle] - track.first()[Column::angle], 2 * std::numbers::pi);
  const double spin = std::max(finite_or_zero(track.top_spin()),
                               finite_or_zero(std::abs(turn) / surroundings.elapsed));
  return {{finite_or_zero(velocity_of(track.first())), finite_or_zero(velocity_of(row)),
           finite_or_zero(way / surroundings.elapsed)},
          spin * row[Column::radius]};
}

bool has_extent(const TraceRow& row) {
  return row[Column::radius] > 0 && std::isfinite(row[Column::x] + row[Column::y]);
}

}  // namespace

double SupportMotion::top_speed() const {
  return rim_speed +
         std::max({length(velocities[0]), length(velocities[1]), length(velocities[2])});
}

double SupportMotion::most_work(V2 impulse, double gross) const {
  return gross * rim_speed + std::max({dot(impulse, velocities[0]), dot(impulse, velocities[1]),
                                       dot(impulse, velocities[2]), 0.0});
}

/// Those of both steps, as a brick is gone once it has been hit.
void Supports::place_listed(const StaticBodies& statics, const Surroundings& surroundings) {
  const std::span<const TraceRow> now = statics.listed();
  const std::span<const TraceRow> earlier = statics.earlier();
  listed_.clear();
  motions_.clear();
  const auto add = [&](const TraceRow& before, const TraceRow& row) {
    if (has_extent(row)) {
      const SupportMotion motion = motion_of({&before, &row}, surroundings);
      const double travel = (motion.top_speed() - motion.rim_speed) * surroundings.elapsed;
      listed_.add({position_of(row), row[Column::radius] + 2 * travel,
                   static_cast<std::uint32_t>(motions_.size()), motion.top_speed()},
                  surroundings.period);
      motions_.push_back(motion);
    }
  };
  const auto now_differs =
      std::ranges::mismatch(now, earlier, {}, &TraceRow::id, &TraceRow::id).in1;
  const auto shared = static_cast<std::size_t>(now_differs - now.begin());
  std::unordered_map<std::string_view, const TraceRow*> unmatched;
  for (const TraceRow& row : earlier.subspan(shared)) {
    unmatched.emplace(row.id, &row);
  }
  for (std::size_t k = 0; k < now.size(); ++k) {
    const TraceRow* before = k < shared ? &earlier[k] : &now[k];
    if (const auto match = unmatched.extract(now[k].id)) {
      before = match.mapped();
    }
    add(*before, now[k]);
    if (now[k].is_moved) {
      add(*before, *before);
    }
  }
  for (const TraceRow& row : earlier.subspan(shared)) {
    if (unmatched.contains(row.id)) {
      add(row, row);
    }
  }
  listed_.build();
}

void Supports::place(const StaticBodies& statics, const Surroundings& surroundings,
                     std::optional<V2> walls) {
  walls_ = walls;
  place_listed(statics, surroundings);
  if (std::exchange(revision_, statics.revision()) == statics.revision()) {
    return;
  }
  standing_.clear();
  for (const auto& [id, row] : statics.standing()) {
    if (has_extent(row)) {
      standing_.add({position_of(row), row[Column::radius]}, surroundings.period);
    }
  }
  standing_.build();
}

void Supports::find(const DiscTree::Disc& reach, Support& support) const {
  const V2 at = reach.centre;
  support.has_other =
      support.has_other || standing_.fastest_over(reach) != nullptr ||
      (walls_ && std::min({at.x, at.y, walls_->x - at.x, walls_->y - at.y}) <= reach.radius);
  const DiscTree::Disc* const found = listed_.fastest_over(reach);
  if (found == nullptr) {
    return;
  }
  const SupportMotion* const motion = &motions_[found->owner];
  support.has_other = support.has_other || found->speed == 0 ||
                      (support.fastest != nullptr && support.fastest != motion) ||
                      listed_.fastest_over(reach, found->owner) != nullptr;
  if (found->speed > support.top_speed()) {
    support.fastest = motion;
  }
}

}  // namespace invar2d::harness
