#include "audit/position_laws.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

constexpr double allowed_travels = 2;
/// An engine may go on pushing a body out of an overlap for so long after they have parted.
constexpr std::uint32_t settling_steps = 10;
/// The share of its travel by which a body in free flight may be off, as when frames vary.
constexpr double flight_error = 0.25;
constexpr double drift_weight = 2;

/// On a torus, a game may also let a body leave the screen before it comes in on the other side.
V2 travelled(const Track& track, const Surroundings& surroundings) {
  V2 way = track.way(surroundings);
  const V2 from = position_of(track.first());
  const V2 to = position_of(track.last());
  for (double V2::*const axis : {&V2::x, &V2::y}) {
    const double size = surroundings.period.*axis;
    if (size > 0 && std::min(from.*axis, to.*axis) < 0 && std::max(from.*axis, to.*axis) > size) {
      const double unseen = way.*axis - velocity_of(track.last()).*axis * surroundings.elapsed;
      way.*axis -= std::clamp(unseen, -2 * track.radius(), 2 * track.radius());
    }
  }
  return way;
}

bool is_unpushed(const Track& track, const Surroundings& surroundings) {
  constexpr double noise = 1e-5;
  return length(track.push(surroundings)) <=
         (noise + 2 * surroundings.damping * surroundings.elapsed) * track.last()[Column::mass] *
             (track.top_speed() + length(surroundings.fall()));
}

Breach in_radii(const Track& track, double distance, double radius) {
  return radius > 0 && !(distance <= 0) ? Breach{distance / radius, track, distance} : Breach{};
}

/// Small errors add up, so that a creep or a wrong dt shows in time. They count in `unit`s.
Breach drift_in_free_flight(const Track& track, bool is_alone, double unit,
                            const Surroundings& surroundings, BodyMemories& memories) {
  const BodyMemory earlier = memories.recall(track);
  BodyMemory& memory = memories.next(track);
  memory.is_alone = is_alone;
  memory.free_steps =
      is_alone == earlier.is_alone ? std::min(earlier.free_steps, settling_steps) + 1 : 1;
  if (memory.free_steps <= settling_steps) {
    return {};
  }
  // Some engines leave a sleeper its last velocity.
  const V2 from = track.start->is_asleep ? V2{} : velocity_of(*track.start);
  const V2 to = track.end->is_asleep ? V2{} : velocity_of(*track.end);
  const V2 flown = (surroundings.elapsed / 2) * (from + to);
  const V2 drift = earlier.drift + travelled(track, surroundings) - flown;
  const double granted = flight_error * length(flown) + length(to - from) * surroundings.elapsed +
                         surroundings.epsilon * length(position_of(*track.end));
  const double off = length(drift);
  if (off <= granted) {
    return {};
  }
  memory.drift = (1 - granted / off) * drift;
  return in_radii(track, off - granted, unit);
}

}  // namespace

Breach excess_travel(const Group& group, const Surroundings& surroundings, BodyMemories& memories) {
  const double allowed = allowed_travels * group.top_speed * surroundings.elapsed;
  // Bodies that lay in each other may be pushed apart until the group has room for them all.
  double area = 0;
  for (const Track& track : group.tracks) {
    area += track.radius() * track.radius();
  }
  Breach worst;
  for (const Track& track : group.tracks) {
    if (!track.is_whole() || track.end->is_moved) {
      continue;
    }
    const double beyond = length(travelled(track, surroundings)) - allowed;
    worst.keep_worse(in_radii(track, beyond, track.radius()));
    const bool is_alone = group.is_free_body() || track.sleeps_on();
    if (track.stays() &&
        (is_alone || (!group.support.exists() && is_unpushed(track, surroundings)))) {
      const double unit = is_alone ? track.radius() / drift_weight : std::sqrt(area);
      worst.keep_worse(drift_in_free_flight(track, is_alone, unit, surroundings, memories));
    }
  }
  return worst;
}

Breach excess_scatter(const BodySet& family, const Group& group, const Surroundings& surroundings) {
  const TraceRow& parent = family.tracks.front().first();
  const double allowed =
      parent[Column::radius] + allowed_travels * group.top_speed * surroundings.elapsed;
  Breach worst;
  for (const TraceRow* fragment : family.fragments) {
    const Track track{&parent, fragment};
    if (!fragment->is_moved) {
      const double beyond = length(track.way(surroundings)) - allowed - (*fragment)[Column::radius];
      worst.keep_worse(in_radii(track, beyond, parent[Column::radius]));
    }
  }
  return worst;
}

Breach gap_to_world(std::span<const Track> tracks, V2 size, BodyMemories& memories) {
  const auto came_from_outside = [&](const Track& track) {
    return memories.recall(track).is_out_on_purpose;
  };
  const bool has_parent_outside = std::ranges::any_of(
      tracks, [&](const Track& track) { return !track.stays() && came_from_outside(track); });
  const auto gap_of = [&](const TraceRow& row) {
    const V2 at = position_of(row);
    const V2 out{std::max({-at.x, at.x - size.x, 0.0}), std::max({-at.y, at.y - size.y, 0.0})};
    // A body that is put just off the screen touches it, but for rounding.
    const double rounding = 1e-6 * (row[Column::radius] + std::max(size.x, size.y));
    const double gap = length(out) - row[Column::radius];
    return gap > rounding ? gap : 0;
  };
  Breach worst;
  for (const Track& track : tracks) {
    if (track.end == nullptr || gap_of(*track.end) <= 0) {
      continue;
    }
    const bool is_spawned_there =
        track.start != nullptr && track.start->kind == RowKind::spawn && gap_of(*track.start) > 0;
    if (track.end->is_moved || is_spawned_there || came_from_outside(track) ||
        (track.start == nullptr && has_parent_outside)) {
      memories.next(track).is_out_on_purpose = true;
    } else if (track.end->kind == RowKind::state) {
      worst.keep_worse(in_radii(track, gap_of(*track.end), track.radius()));
    }
  }
  return worst;
}

}  // namespace invar2d::harness
