#include "audit/trace_laws.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

/// A body that moves this share of its radius in a step is as good as still.
constexpr double still_in_radii = 0.003;
/// Of what lies in the contacts of a body that is not being stopped, this share lasts a step.
constexpr double kept_at_rest = 0.85;
constexpr double kept_of_moved = 0.7;
/// A contact that is pressed in by half a radius holds its force times this share of the radius.
constexpr double storing_depth = 0.25;
/// A body with this share of the busiest one's exchange takes a full part in it.
constexpr double full_part = 0.1;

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
  const double speeds = length(velocity_of(first)) + length(velocity_of(last));
  const double logged = std::abs(last[Column::work]) + std::abs(last[Column::work_gross]) +
                        length(outside_impulse_of(last)) * speeds / 2 +
                        std::abs(first[Column::potential] - last[Column::potential]);
  if (!track.is_whole() || track.has_potential() || first[Column::mass] != last[Column::mass]) {
    return logged + kinetic_energy_of(first) + (track.is_whole() ? kinetic_energy_of(last) : 0);
  }
  const double spins = std::abs(first[Column::spin]) + std::abs(last[Column::spin]);
  const double twist = std::abs(spin_momentum_of(last) - spin_momentum_of(first));
  return logged + (length(track.push(surroundings)) * speeds + twist * spins) / 2;
}

double work_on(const Track& track, const Surroundings& surroundings) {
  const V2 mean_momentum = 0.5 * (momentum_of(track.first()) + momentum_of(track.last()));
  return kinetic_energy_of(track.last()) - kinetic_energy_of(track.first()) -
         dot(mean_momentum, surroundings.fall());
}

/// Resting bodies tremble, overlapping ones are pushed apart, and a soft contact lasts some steps.
/// Each body that gains adds to the stake its m g r, the energy of a creep, what its contacts moved
/// lately and, in company, its own energy: all by its gain's share of the largest. So a large pile
/// is judged as a small one is, and bystanders add nothing.
double gainers_stake(const Group& group, const Surroundings& surroundings,
                     const BodyMemories& memories) {
  const double gravity = length(surroundings.gravity);
  double weighted = 0;
  double largest = 0;
  for (const Track& track : group.tracks) {
    if (const double gain = work_on(track, surroundings); gain > 0) {
      const double creep = still_in_radii * track.radius() / surroundings.elapsed;
      const double stake =
          track.last()[Column::mass] * (gravity * track.radius() + creep * creep / 2) +
          memories.recall(track).moved_energy +
          (group.tracks.size() > 1 ? kinetic_energy_of(track.last()) : 0);
      weighted += gain * stake;
      largest = std::max(largest, gain);
    }
  }
  return largest > 0 ? weighted / largest : 0;
}

/// A potential's zero is anywhere, so what counts is its height over the lowest so far.
double potential_at_stake(const Group& group, BodyMemories& memories) {
  double stake = 0;
  for (const Track& track : group.tracks) {
    const std::optional<double> earlier = memories.recall(track).lowest_potential;
    if (earlier || track.has_potential()) {
      const double now = track.last()[Column::potential];
      const double lowest = std::min(earlier.value_or(track.first()[Column::potential]), now);
      memories.next(track).lowest_potential = lowest;
      stake += now - lowest;
    }
  }
  return stake;
}

/// The most that a moving support can have given. If it is the only one, the impulse is its own.
double work_of_supports(const Group& group, const Surroundings& surroundings) {
  V2 impulse;
  double gross = 0;
  for (const Track& track : group.tracks) {
    const double twist = spin_momentum_of(track.last()) - spin_momentum_of(track.first());
    impulse += track.push(surroundings);
    gross += length(track.push(surroundings)) +
             (track.radius() > 0 ? std::abs(twist) / track.radius() : 0);
  }
  return group.support.has_other ? gross * group.support.top_speed()
                                 : group.support.fastest->most_work(impulse, gross);
}

/// Soft contacts and loaded piles take energy, and give it back. A loss is stored with the bodies
/// that took part in it, and only those that take part in a gain can draw on their store.
/// Returns the gain that is left.
double settle_with_store(const Group& group, double gain, const Surroundings& surroundings,
                         BodyMemories& memories) {
  double moved = 0;
  double busiest = 0;
  for (const Track& track : group.tracks) {
    const double own = energy_moved(track, surroundings);
    moved += own;
    busiest = std::max(busiest, own);
  }
  const auto part_of = [&](double own) {
    const double part = own > 0 ? std::min(1.0, own / (full_part * busiest)) : 0;
    return part * part;
  };
  double at_hand = 0;
  if (gain > 0) {
    for (const Track& track : group.tracks) {
      at_hand += memories.recall(track).stored_energy * part_of(energy_moved(track, surroundings));
    }
  }
  const double drawn = at_hand > 0 ? std::min(1.0, gain / at_hand) : 0;
  const double lost = gain < 0 && moved > 0 ? -gain / moved : 0;
  double stored = 0;
  double room = 0;
  for (const Track& track : group.tracks) {
    const double own = energy_moved(track, surroundings);
    stored += memories.next(track).stored_energy =
        memories.recall(track).stored_energy * (1 - drawn * part_of(own)) + lost * own;
    memories.next(track).moved_energy =
        kept_of_moved * (memories.recall(track).moved_energy + own / 2);
    const V2 stopped = momentum_of(track.last()) - momentum_of(track.first());
    room += storing_depth * track.radius() * length(stopped) / surroundings.elapsed;
  }
  for (const Track& track : group.tracks) {
    double& own = memories.next(track).stored_energy;
    const double under_its_weight =
        track.last()[Column::mass] * length(surroundings.gravity) * track.radius() / 2;
    own = std::max(room < stored ? own * room / stored : own,
                   kept_at_rest * std::min(own, under_its_weight));
  }
  return gain - at_hand;
}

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

double work_of_gravity_at_bounces(const Group& group, const Surroundings& surroundings) {
  double work = 0;
  for (const Track& track : group.tracks) {
    if (track.stays() && !track.end->is_moved) {
      const V2 mean = 0.5 * (velocity_of(*track.start) + velocity_of(*track.end));
      work += track.last()[Column::mass] *
              dot(surroundings.gravity, track.way(surroundings) - surroundings.elapsed * mean);
    }
  }
  return work;
}

double energy_gain(const Group& group, double excess, const Surroundings& surroundings,
                   BodyMemories& memories) {
  double gain = excess;
  if (group.support.fastest != nullptr && gain > 0) {
    gain = std::max(0.0, gain - work_of_supports(group, surroundings));
  }
  if (!group.is_free_body()) {
    gain = settle_with_store(group, gain, surroundings, memories);
  }
  double stake = potential_at_stake(group, memories);
  if (gain <= 0) {
    return 0;
  }
  stake += gainers_stake(group, surroundings, memories);
  for (const Track& track : group.tracks) {
    stake += energy_moved(track, surroundings) / 2;
  }
  return gain / std::max(gain, stake);
}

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
    const bool is_alone = group.is_free_body() || (track.start->is_asleep && track.end->is_asleep);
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
