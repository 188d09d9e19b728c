#include "audit/trace_laws.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

/// A body that moves this share of its radius in a step is as good as still.
constexpr double still_in_radii = 0.003;
/// Of the energy that a contact has taken, this share can still come back a step later.
constexpr double kept_in_contacts = 0.85;

constexpr double allowed_travels = 2;
/// An engine may go on pushing a body out of an overlap for so long after they have parted.
constexpr std::uint32_t settling_steps = 10;
/// The share of its travel by which a body in free flight may be off, as when frames vary.
constexpr double flight_error = 0.25;
constexpr double drift_weight = 2;

/// An impulse J does the work J·v̄, and v̄ is at most the mean of the two speeds.
double energy_moved(const Track& track, const Surroundings& surroundings) {
  const TraceRow& first = track.first();
  const TraceRow& last = track.last();
  const double logged = std::abs(last[Column::work]) + std::abs(last[Column::work_gross]) +
                        std::abs(first[Column::potential]) + std::abs(last[Column::potential]);
  if (!track.is_whole() || track.has_potential() || first[Column::mass] != last[Column::mass]) {
    return logged + kinetic_energy_of(first) + (track.is_whole() ? kinetic_energy_of(last) : 0);
  }
  const double speeds = length(velocity_of(first)) + length(velocity_of(last));
  const double spins = std::abs(first[Column::spin]) + std::abs(last[Column::spin]);
  const double twist = std::abs(spin_momentum_of(last) - spin_momentum_of(first));
  return logged + (length(track.push(surroundings)) * speeds + twist * spins) / 2;
}

double work_on(const Track& track, const Surroundings& surroundings) {
  const V2 mean_momentum = 0.5 * (momentum_of(track.first()) + momentum_of(track.last()));
  return kinetic_energy_of(track.last()) - kinetic_energy_of(track.first()) -
         dot(mean_momentum, surroundings.fall());
}

/// Resting bodies tremble. Each that gains brings its m g r and the energy of a creep to the
/// stake, by its gain's share of the largest. So a large pile is judged as a small one is, and
/// its bystanders add nothing.
double resting_stake(const Group& group, const Surroundings& surroundings) {
  const double gravity = length(surroundings.gravity);
  double weighted = 0;
  double largest = 0;
  for (const Track& track : group.tracks) {
    if (const double gain = work_on(track, surroundings); gain > 0) {
      const double creep = still_in_radii * track.radius() / surroundings.elapsed;
      weighted +=
          gain * track.last()[Column::mass] * (gravity * track.radius() + creep * creep / 2);
      largest = std::max(largest, gain);
    }
  }
  return largest > 0 ? weighted / largest : 0;
}

double top_speed_in(const Group& group, const Surroundings& surroundings) {
  double top = 0;
  for (const Track& track : group.tracks) {
    top = std::max(
        top, track.top_speed() + (group.is_free_body() ? 0 : track.top_spin() * track.radius()));
  }
  return top + group.support_speed + length(surroundings.fall());
}

Breach in_radii(const Track& track, double distance, double radius) {
  return radius > 0 && !(distance <= 0) ? Breach{distance / radius, track, distance} : Breach{};
}

/// Small errors add up, so that a creep or a wrong dt shows in time.
Breach drift_in_free_flight(const Track& track, const Surroundings& surroundings,
                            BodyMemories& memories) {
  const BodyMemory earlier = memories.recall(track);
  BodyMemory& memory = memories.next(track);
  memory.free_steps = std::min(earlier.free_steps + 1, settling_steps + 1);
  if (memory.free_steps <= settling_steps) {
    return {};
  }
  const V2 from = velocity_of(*track.start);
  const V2 to = velocity_of(*track.end);
  const V2 flown = (surroundings.elapsed / 2) * (from + to);
  const V2 drift = earlier.drift + track.way(surroundings) - flown;
  const double granted = flight_error * length(flown) + length(to - from) * surroundings.elapsed +
                         surroundings.epsilon * length(position_of(*track.end));
  const double off = length(drift);
  if (off <= granted) {
    return {};
  }
  memory.drift = (1 - granted / off) * drift;
  return in_radii(track, off - granted, track.radius() / drift_weight);
}

}  // namespace

double energy_gain(const Group& group, double excess, const Surroundings& surroundings,
                   BodyMemories& memories) {
  if (group.is_free_body() && excess <= 0) {
    return 0;
  }
  double moved = 0;
  double stored = 0;
  double pushed = 0;
  for (const Track& track : group.tracks) {
    moved += energy_moved(track, surroundings);
    stored += memories.recall(track).stored_energy;
    if (group.support_speed > 0) {
      const double twist = spin_momentum_of(track.last()) - spin_momentum_of(track.first());
      pushed += length(track.push(surroundings)) +
                (track.radius() > 0 ? std::abs(twist) / track.radius() : 0);
    }
  }
  const double by_supports = std::min(std::max(excess, 0.0), pushed * group.support_speed);
  const double gain = excess - by_supports - (group.is_free_body() ? 0 : stored);
  if (gain < 0 && moved > 0) {
    for (const Track& track : group.tracks) {
      memories.next(track).stored_energy =
          -gain * kept_in_contacts * energy_moved(track, surroundings) / moved;
    }
  }
  return gain <= 0 ? 0 : gain / std::max(gain, moved + resting_stake(group, surroundings));
}

Breach excess_travel(const Group& group, const Surroundings& surroundings, BodyMemories& memories) {
  const double allowed = allowed_travels * top_speed_in(group, surroundings) * surroundings.elapsed;
  Breach worst;
  for (const Track& track : group.tracks) {
    if (!track.is_whole() || track.end->is_moved) {
      continue;
    }
    worst.keep_worse(in_radii(track, length(track.way(surroundings)) - allowed, track.radius()));
    if (group.is_free_body() && track.stays() && !track.sleeps()) {
      worst.keep_worse(drift_in_free_flight(track, surroundings, memories));
    }
  }
  return worst;
}

Breach excess_scatter(const BodySet& family, const Group& group, const Surroundings& surroundings) {
  const TraceRow& parent = family.tracks.front().first();
  const double allowed = parent[Column::radius] +
                         allowed_travels * top_speed_in(group, surroundings) * surroundings.elapsed;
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
    return length(
               V2{std::max({-at.x, at.x - size.x, 0.0}), std::max({-at.y, at.y - size.y, 0.0})}) -
           row[Column::radius];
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
