#include "audit/energy_gain.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

/// A body that moves this share of its radius in a step is as good as still.
constexpr double still_in_radii = 0.003;
/// Of what lies in the contacts of a body that is not being stopped, this share lasts a step.
constexpr double kept_at_rest = 0.85;
/// What a body's contacts moved stays at stake, and fades by this factor a step.
constexpr double kept_of_moved = 0.7;
/// A contact that is pressed in by half a radius holds its force times this share of the radius.
constexpr double storing_depth = 0.25;
/// A body with this share of the busiest one's exchange takes a full part in it.
constexpr double full_part = 0.1;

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
  return logged + (length(track.push(surroundings)) * speeds + track.twist() * spins) / 2;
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
    const V2 push = track.push(surroundings);
    impulse += push;
    gross += length(push) + (track.radius() > 0 ? track.twist() / track.radius() : 0);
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

}  // namespace invar2d::harness
