#include "laws/energy_law.hpp"

#include <set>

#include "laws/contact_law.hpp"
#include "laws/joint_law.hpp"
#include "laws/motion_law.hpp"

namespace invar2d::detail::laws {
namespace {

EnergyHistory operator+(const EnergyHistory& p, const EnergyHistory& q) {
  return {p.drift + q.drift, p.held + q.held, p.churn + q.churn, p.moved + q.moved,
          p.lent + q.lent};
}

EnergyHistory operator*(double share, const EnergyHistory& p) {
  return {share * p.drift, share * p.held, share * p.churn, share * p.moved, share * p.lent};
}

double kinetic_energy(const Bodies& bodies, std::uint32_t body, const Motion& motion) {
  return 0.5 * (bodies.mass[body] * dot(motion.velocity, motion.velocity) +
                bodies.inertia[body] * motion.spin * motion.spin);
}

/// Uniform forces do this work over a displacement and a turn.
double work_of_forces(const Bodies& bodies, std::uint32_t body, const Motion& acceleration,
                      const Motion& way) {
  return bodies.mass[body] * dot(acceleration.velocity, way.velocity) +
         bodies.inertia[body] * acceleration.spin * way.spin;
}

/// ½·k·s², for the stretch s.
double energy_in(const Subject& subject, const Joint& spring) {
  const double stretch =
      is_idle(spring, subject.bodies) ? 0 : stretch_in(spring, view_of(subject, spring));
  return spring.stiffness * stretch * stretch / 2;
}

/// Whether a material or a mechanism can take energy through it.
bool can_lose(Occasion occasion, const Impulse& impulse) {
  if (impulse.cause == Cause::contact) {
    return !impulse.contact->surface.lossless();
  }
  return impulse.cause == Cause::hold
             ? occasion == Occasion::catching
             : impulse.cause <= Cause::damper || impulse.cause >= Cause::restraint;
}

/// A jam has no true motion. Its kinematic body may bring the others to its own speed, and all the
/// energy that it gives them beyond that is numerical.
double excess_of_jam(const Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  std::set<std::uint32_t> members;
  for (const Impulse& impulse : impulses) {
    members.insert({impulse.exchange.a, impulse.exchange.b});
  }
  double speed = 0;
  for (const std::uint32_t body : members) {
    if (bodies.has(body, flag::kinematic)) {
      speed = std::max(speed, top_speed(bodies, body, inquiry.replay.find(body)->before));
    }
  }
  double excess = 0;
  for (const std::uint32_t body : members) {
    const Track& track = *inquiry.replay.find(body);
    const double carried = kinetic_energy(bodies, body, {{speed, 0}});
    excess += std::max(kinetic_energy(bodies, body, track.now.motion), carried) -
              std::max(kinetic_energy(bodies, body, track.before), carried);
  }
  return std::max(excess, 0.0);
}

}  // namespace

double EnergyLaw::potential_of_attraction() const {
  const Bodies& bodies = inquiry_.subject.bodies;
  const Attraction& attraction = *inquiry_.subject.def.attraction;
  double sum = 0;
  for (std::uint32_t a = first_body_slot; a < bodies.count; ++a) {
    double of_others = 0;
    for (std::uint32_t b = first_body_slot; bodies.mass[a] != 0 && b < a; ++b) {
      const V2 offset = bodies.position(b) - bodies.position(a);
      const double squared = dot(offset, offset) + attraction.softening * attraction.softening;
      of_others += squared > 0 ? bodies.mass[b] / std::sqrt(squared) : 0;
    }
    sum += bodies.mass[a] * of_others;
  }
  return -attraction.constant * sum;
}

void EnergyLaw::begin_step() {
  const Subject& subject = inquiry_.subject;
  entries_.clear();
  passengers_.clear();
  spring_energies_.clear();
  for (std::size_t k = 0; subject.joint_graph.springs() > 0 && k < subject.joints.size(); ++k) {
    spring_energies_.push_back(
        subject.joints[k].has_spring() ? energy_in(subject, subject.joints[k]) : 0);
  }
  if (subject.def.attraction && !attraction_) {
    attraction_ = potential_of_attraction();
  }
}

/// An impulse does the work J·ū, with ū the mean of the relative velocities before and after. In an
/// impact the joints and contacts shift work among each other, so only its sum has a meaning.
void EnergyLaw::hear(Occasion occasion, std::span<const Impulse> impulses,
                     std::span<const Correction> corrections, const FoldedSolve& folded,
                     bool is_jam) {
  const Replay& replay = inquiry_.replay;
  Entry entry{.track = replay.present_island(), .support = folded.support, .lifted = folded.lifted};
  for (auto each = passengers_.rbegin(); each != passengers_.rend() && each->track == nobody;
       ++each) {
    each->track = entry.track;
  }
  double ideal = 0;
  double lossy = folded.work;
  double terms = 0;
  bool some_lossy = false;
  for (const Impulse& impulse : impulses) {
    prefetch_ahead(impulse);
    const Exchange& exchange = impulse.exchange;
    const Track& a = *replay.find(exchange.a);
    const Track& b = *replay.find(exchange.b);
    const Motion of_a = a.mean_motion();
    const Motion of_b = b.mean_motion();
    // A conveyor gives what it takes to move its belt.
    const double of_belt =
        inquiry_.has_conveyors && impulse.cause == Cause::contact
            ? cross(impulse.contact->normal, exchange.impulse) * belt_slip(inquiry_, impulse)
            : 0;
    const double work = of_belt + dot(exchange.impulse, of_b.velocity) +
                        exchange.torque_b * of_b.spin - dot(exchange.impulse, of_a.velocity) +
                        exchange.torque_a * of_a.spin;
    if (occasion == Occasion::impact) {
      terms +=
          size_of(exchange.impulse) * (size_of(a.before.velocity) + size_of(b.before.velocity)) +
          std::abs(exchange.torque_a * a.before.spin) + std::abs(exchange.torque_b * b.before.spin);
    }
    if (impulse.cause == Cause::numerical) {
      entry.numerical += work;
      continue;
    }
    if (impulse.cause < Cause::attraction && !(a.is_dynamic() && b.is_dynamic())) {
      entry.support = a.is_dynamic() ? exchange.b : exchange.a;
    }
    if (impulse.cause == Cause::contact && impulse.contact->surface.restitution > 1 &&
        occasion <= Occasion::impacts) {
      const auto own = [&](std::uint32_t body) {
        return inquiry_.subject.catalog->traits(body).material.restitution;
      };
      entry.bumper = own(exchange.a) > own(exchange.b) ? exchange.a : exchange.b;
    }
    if (impulse.cause == Cause::give && occasion == Occasion::solve) {
      entry.of_give += work;
    } else if (impulse.cause != Cause::motor && impulse.cause != Cause::pull) {
      const bool loses = can_lose(occasion, impulse);
      (loses ? lossy : ideal) += work;
      some_lossy = some_lossy || loses;
    }
  }
  if (occasion == Occasion::kick) {
    ideal *= 0.5;
  } else if (occasion == Occasion::last_resort) {
    ideal += std::exchange(lossy, 0);
  } else if (some_lossy && occasion <= Occasion::settling) {
    lossy += std::exchange(ideal, 0);
  }
  if (is_jam) {
    entry.lifted += excess_of_jam(inquiry_, impulses);
    entry.numerical = ideal = lossy = 0;
  }
  entry.lost = std::max(-lossy, 0.0);
  entry.numerical += ideal + (entry.bumper == nobody ? std::max(lossy, 0.0) : 0);
  for (const Correction& correction : corrections) {
    entry.lifted -= work_of_forces(inquiry_.subject.bodies, correction.body,
                                   replay.find(correction.body)->acceleration, correction.by);
  }
  entry.numerical += entry.lifted;
  if (some_lossy || occasion != Occasion::impact || std::abs(entry.numerical) > 1e-13 * terms) {
    entries_.push_back(entry);
  }
}

void EnergyLaw::note_end(const Track& track, const Motion& expected) {
  const Bodies& bodies = inquiry_.subject.bodies;
  const Motion found = bodies.motion(track.body);
  const double due = kinetic_energy(bodies, track.body, expected);
  const double excess = kinetic_energy(bodies, track.body, found) - due;
  const bool is_rounding = std::abs(excess) <= 1e-9 * due + 1e-18 * bodies.mass[track.body] *
                                                                track.jostling * track.jostling;
  if (expected != track.now.motion || !is_rounding) {
    entries_.push_back({.track = inquiry_.replay.index_of(track),
                        .numerical = excess,
                        .lost = kinetic_energy(bodies, track.body, track.now.motion) - due});
  }
}

void EnergyLaw::note_stored_energy() {
  const Subject& subject = inquiry_.subject;
  Replay& replay = inquiry_.replay;
  for (std::size_t k = 0; k < spring_energies_.size(); ++k) {
    const Joint& spring = subject.joints[k];
    const std::uint32_t body = subject.bodies.is_dynamic(spring.a) ? spring.a : spring.b;
    if (!spring.has_spring() || is_idle(spring, subject.bodies) ||
        (replay.find(body) == nullptr && subject.bodies.is(body, status::asleep))) {
      continue;
    }
    const double energy = energy_in(subject, spring);
    const double blur =
        1e-6 * (spring.type() == JointType::hinge ? 1 : subject.thickness(spring.a, spring.b));
    entries_.push_back(
        {.track = replay.index_of(replay.track(body)),
         .numerical = energy - spring_energies_[k],
         .stored = std::max(energy, spring_energies_[k]) + spring.stiffness * blur * blur,
         .stored_change = std::abs(energy - spring_energies_[k])});
  }
  if (!subject.def.attraction) {
    return;
  }
  const double before = std::exchange(*attraction_, potential_of_attraction());
  const auto tracks = replay.tracks();
  const auto member = std::ranges::find_if(tracks, &Track::is_dynamic);
  if (member != tracks.end()) {
    entries_.push_back({.track = replay.index_of(*member),
                        .numerical = *attraction_ - before,
                        .stored_change = std::abs(*attraction_ - before),
                        .attraction = *attraction_});
  }
}

EnergyLaw::IslandSums* EnergyLaw::sums_of(std::uint32_t track) {
  const std::uint32_t index = island_index_[track];
  return index != 0 ? &islands_[index - 1] : nullptr;
}

/// Calls `visit(island, body, its last velocity)`.
template <class Visit>
void EnergyLaw::for_each_body(const Visit& visit) {
  Replay& replay = inquiry_.replay;
  for (const Track& track : replay.tracks()) {
    if (IslandSums* island = sums_of(replay.index_of(track))) {
      visit(*island, track.body, track.now.motion.velocity);
    }
  }
  for (const Passenger& passenger : passengers_) {
    visit(islands_[island_index_[passenger.track] - 1], passenger.body,
          inquiry_.subject.bodies.velocity(passenger.body));
  }
}

template <class Visit>
[[gnu::flatten]] void EnergyLaw::for_each_member(const Visit& visit) {
  const Subject& subject = inquiry_.subject;
  Replay& replay = inquiry_.replay;
  for (const Track& track : replay.tracks()) {
    if (IslandSums* island = sums_of(replay.index_of(track))) {
      visit(*island,
            Member{track.body,
                   track.start.motion,
                   track.now.motion,
                   {track.now.position - track.start.position, track.now.angle - track.start.angle},
                   track.acceleration});
    }
  }
  const double dt = subject.def.dt;
  for (const Passenger& passenger : passengers_) {
    const Motion acceleration{inquiry_.witnessed.weight[passenger.body] * subject.gravity()};
    const Motion last = subject.bodies.motion(passenger.body);
    const Motion first = last - passenger.change - dt * acceleration;
    visit(islands_[island_index_[passenger.track] - 1],
          Member{passenger.body, first, last, dt * mean(first, last), acceleration});
  }
}

std::uint32_t EnergyLaw::bumper_of(std::uint32_t body) {
  std::uint32_t bumper = nobody;
  if (std::ranges::any_of(islands_,
                          [](const IslandSums& each) { return each.step.bumper != nobody; })) {
    for_each_body([&](const IslandSums& island, std::uint32_t member, V2 /*velocity*/) {
      bumper = member == body ? island.step.bumper : bumper;
    });
  }
  return bumper;
}

void EnergyLaw::sum_entries() {
  Replay& replay = inquiry_.replay;
  std::erase_if(passengers_, [&](const Passenger& passenger) {
    const Track* own = replay.find(passenger.body);
    if (own != nullptr) {
      replay.join(replay.index_of(*own), passenger.track);
    }
    return own != nullptr;
  });
  island_index_.assign(replay.tracks().size(), 0);
  for (const Entry& entry : entries_) {
    std::uint32_t& index = island_index_[replay.island_of(entry.track)];
    if (index == 0) {
      islands_.emplace_back();
      index = static_cast<std::uint32_t>(islands_.size());
    }
    Entry& sum = islands_[index - 1].step;
    sum.bumper = sum.bumper != nobody ? sum.bumper : entry.bumper;
    sum.support = sum.support != nobody ? sum.support : entry.support;
    for (const auto part : {&Entry::numerical, &Entry::lifted, &Entry::lost, &Entry::of_give,
                            &Entry::stored, &Entry::stored_change, &Entry::attraction}) {
      sum.*part += entry.*part;
    }
  }
  for (std::uint32_t track = 0; track < island_index_.size(); ++track) {
    island_index_[track] = island_index_[replay.island_of(track)];
  }
  for (const std::uint32_t body : inquiry_.excused) {
    const Track* track = replay.find(body);
    if (IslandSums* island = track != nullptr ? sums_of(replay.index_of(*track)) : nullptr) {
      island->excused = true;
      island->crushed = island->crushed || inquiry_.is_crushed(body);
    }
  }
}

/// Kinetic energy counts in the island's own frame, so that a ride on a train changes nothing.
void EnergyLaw::sum_members() {
  const Subject& subject = inquiry_.subject;
  const Bodies& bodies = subject.bodies;
  for_each_body([&](IslandSums& island, std::uint32_t body, V2 velocity) {
    island.mass += bodies.mass[body];
    island.momentum += bodies.mass[body] * velocity;
  });
  for (IslandSums& island : islands_) {
    island.frame = island.step.support != nobody ? bodies.velocity(island.step.support)
                                                 : island.momentum / island.mass;
  }
  const double per_step = 1 / subject.def.dt;
  stream_in(subject.memory.energies, inquiry_.replay.tracks().size());
  for_each_member([&](IslandSums& island, const Member& member) {
    const std::uint32_t body = member.body;
    island.history = island.history + subject.memory.energies[body];
    const Motion frame{island.frame};
    const double before = kinetic_energy(bodies, body, member.first - frame);
    const double after = kinetic_energy(bodies, body, member.last - frame);
    const double moved = std::abs(after - before) +
                         std::abs(work_of_forces(bodies, body, member.acceleration, member.way));
    const double crawl = 1e-6 * (bodies.thickness[body] * per_step + size_of(island.frame));
    island.kinetic += std::min(before, after);
    island.floor +=
        bodies.mass[body] * (size_of(member.acceleration.velocity) *
                                 std::sqrt(bodies.thickness[body] * bodies.radius[body]) +
                             crawl * crawl);
    island.moved += moved;
    island.began_finite =
        island.began_finite && std::isfinite(kinetic_energy(bodies, body, member.first));
    if (moved > island.most_moved || island.busiest == nobody) {
      island.most_moved = moved;
      island.busiest = body;
    }
  });
}

/// The value is the net numerical energy so far, over the most that the island has had at stake and
/// all that it has lost. A close encounter stakes much for a moment, so attraction counts only
/// while it lasts.
void EnergyLaw::judge(IslandSums& island) {
  // Pushing a resting pile apart lifts it a little in every step, for ever, and to no effect.
  constexpr double forgiven_lift = 1e-4;
  Entry& step = island.step;
  EnergyHistory& history = island.history;
  // A jam loses what its kinematic body gives, which has no bound and was never at stake.
  constexpr double jam_ratio = 1e4;
  step.lost = step.lost > jam_ratio * (island.kinetic + island.moved + island.floor + step.stored)
                  ? 0
                  : step.lost;
  const double returned = std::min(step.of_give, history.lent);
  history.lent -= returned;
  step.lost -= returned;
  step.numerical += step.of_give - returned;
  const bool stores = step.stored_change != 0;
  const double numerical = island.crushed || (island.excused && stores) ? 0
                           : island.excused ? step.numerical - step.lifted
                                            : step.numerical;
  history.drift += numerical;
  if (step.lifted > 0 && history.drift > 0) {
    history.drift = std::max(history.drift - forgiven_lift * island.floor, 0.0);
  }
  history.held = std::max(history.held + step.lost, island.kinetic + step.stored + step.attraction);
  history.churn += std::abs(numerical);
  history.moved +=
      0.5 * (island.moved + step.stored_change + std::abs(step.lost) + std::abs(numerical));

  const double at_stake = history.held + island.floor + std::abs(step.attraction);
  inquiry_.findings.note(history.drift > 0 ? Clause::energy_gained : Clause::energy_lost,
                         std::abs(history.drift) / at_stake,
                         {island.busiest, nobody, std::abs(history.drift), at_stake});
  if (!std::isfinite(history.drift) && island.began_finite) {
    inquiry_.findings.note(Clause::energy_overflowed, 1, {island.busiest});
  }
  double& worst = inquiry_.subject.memory.numerical;
  worst = std::max(worst, history.churn / (history.moved + at_stake));
}

/// Each member takes its share of the history by its mass, so that every part of an island that
/// breaks up has the value of the whole.
void EnergyLaw::end_step() {
  islands_.clear();
  if (entries_.empty()) {
    return;
  }
  sum_entries();
  sum_members();
  for (IslandSums& island : islands_) {
    judge(island);
  }
  for_each_body([&](const IslandSums& island, std::uint32_t body, V2 /*velocity*/) {
    inquiry_.subject.memory.energies[body] =
        (inquiry_.subject.bodies.mass[body] / island.mass) * island.history;
  });
}

}  // namespace invar2d::detail::laws
