#include "islands/crowd.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

void copy_contact(const ColouredContacts::Slot& slot, const LaneBodies::Scales& scales,
                  double per_time, const Chord& chord, ContactBatch& batch) {
  const Contact& contact = *slot.contact;
  const std::size_t lane = slot.lane;
  const auto& [first, second] = contact.points;
  const auto copy_point = [&](int k, ContactBatch::Point& lanes) {
    const ContactPoint& point = contact.points[k];
    lanes.lever_a[lane] = static_cast<float>(scales.length * point.lever_a);
    lanes.lever_b[lane] = static_cast<float>(scales.length * point.lever_b);
    lanes.target[lane] = static_cast<float>(
        scales.speed * (per_time * std::min(point.depth, 0.0) + chord.parting[k]));
  };
  batch.a[lane] = LaneBodies::row_size * slot.a;
  batch.b[lane] = LaneBodies::row_size * slot.b;
  batch.normal_x[lane] = static_cast<float>(contact.normal.x);
  batch.normal_y[lane] = static_cast<float>(contact.normal.y);
  batch.reach_a[lane] = static_cast<float>(0.5 * scales.length * (first.reach_a + second.reach_a));
  batch.reach_b[lane] = static_cast<float>(0.5 * scales.length * (first.reach_b + second.reach_b));
  batch.slip_target[lane] = static_cast<float>(scales.speed * chord.slip);
  batch.friction[lane] = static_cast<float>(std::min(contact.surface.friction, 1e18));
  copy_point(0, batch.first);
  if (slot.two_points) {
    copy_point(1, batch.second);
  }
}

}  // namespace

/// Puts each contact in its lane, with the impulses of the last solve. With no force that lasts,
/// those say nothing, and could only add energy.
CrowdSolver::Survey CrowdSolver::fill(const Context& context, const Island& island,
                                      std::size_t begin, std::size_t end) {
  static constexpr WarmStart unloaded;
  const LaneBodies::Scales scales = bodies_.scales;
  const double per_time = 1 / context.dt;
  const double per_force = scales.impulse * context.dt;
  const bool in_throng = is_throng();
  Survey survey;
  auto* kept_chord = chords_.data() + begin;
  for (const Slot slot : std::span(lanes_.slots).subspan(begin, end - begin)) {
    const Contact& contact = *slot.contact;
    prefetch_ahead(contact);
    ContactBatch& batch = lanes_.batches[slot.batch];
    Chord chord = chord_of(context, contact, in_throng);
    *kept_chord++ = chord.parting;
    chord.slip -= belt_speed(context.scene, contact);
    copy_contact(slot, scales, per_time, chord, batch);
    const WarmStart* last = pressed_ ? island.last_load(contact) : nullptr;
    const WarmStart& warm = last != nullptr ? *last : unloaded;
    prefetch_ahead(warm);
    survey.loaded += last != nullptr ? 1 : 0;
    survey.thinnest = std::min(survey.thinnest, contact.thickness);
    const auto [low, high] = warm.normal_force;
    batch.first.impulse.now[slot.lane] =
        static_cast<float>(per_force * (slot.two_points ? low : low + high));
    if (slot.two_points) {
      batch.second.impulse.now[slot.lane] = static_cast<float>(per_force * high);
    }
    batch.friction_impulse.now[slot.lane] = static_cast<float>(per_force * warm.friction_force);
    batch.tolerance[slot.lane] =
        static_cast<float>(scales.speed * velocity_tolerance(context, island, contact));
    survey.some_deep = survey.some_deep || is_deep(contact, slop_share);
  }
  return survey;
}

void CrowdSolver::fill(const Context& context, const Island& island) {
  pressed_ = !island.mechanisms.empty() ||
             std::any_of(bodies_.members.begin(), bodies_.members.end(),
                         [](const Member& each) { return each.gain != Motion{}; });
  const std::size_t count = lanes_.slots.size();
  chords_.resize(count);
  surveys_.resize(Tasks::chunks(count, contacts_per_chunk));
  context.tasks.for_chunks(count, contacts_per_chunk,
                           [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                             surveys_[chunk] = fill(context, island, begin, end);
                           });
  survey_ = {};
  for (const Survey& part : surveys_) {
    survey_ = {survey_.loaded + part.loaded, std::min(survey_.thinnest, part.thinnest),
               survey_.some_deep || part.some_deep};
  }
  starts_cold_ = pressed_ && island.impacts == 0 && 16 * survey_.loaded < count;
}

double CrowdSolver::sweep(Pass kind, const Tasks& tasks, float momentum) {
  const float change = lanes_.sweep(kind, bodies_, tasks, momentum);
  bodies_.merge_hubs();
  return change / bodies_.scales.speed;
}

/// The last solve's impulses λ may be those of a blow that is over. They change velocities by Δv,
/// and the energy by λ·u + ½·Σ m·Δv², with u the parting speeds. If that is a gain, they are worse
/// than none.
bool CrowdSolver::warm_start_overshoots(const Context& context) const {
  // A larger pile could not find its load again in one solve, and would sink.
  constexpr std::size_t most_contacts = 300;
  if (lanes_.slots.size() > most_contacts) {
    return false;
  }
  double thrown = 0;
  double pressed = 0;
  for (std::uint32_t index = 1; index < bodies_.members.size(); ++index) {
    const Member& member = bodies_.members[index];
    if (is_loose(context, index)) {
      const V2 change = bodies_.change_of(index).velocity;
      const double mass = context.bodies.mass[member.body];
      thrown += mass * dot(change, change);
      pressed += mass * dot(member.gain.velocity, member.gain.velocity);
    }
  }
  // In a steady pile Δv undoes the kicks, and the two sums are equal.
  if (!(thrown > 4 * pressed)) {
    return false;
  }
  double gain = 0.5 * thrown;
  for (const Slot& slot : lanes_.slots) {
    const ContactBatch& batch = lanes_.batches[slot.batch];
    for (int k = 0; k < slot.points(); ++k) {
      gain += batch.point(k).impulse.now[slot.lane] / bodies_.scales.impulse *
              parting_speed(slot.contact->normal, slot.contact->points[k],
                            bodies_.members[slot.a].before, bodies_.members[slot.b].before);
    }
  }
  return gain > 0;
}

void CrowdSolver::start_cold() {
  for (const Slot& slot : lanes_.slots) {
    ContactBatch& batch = lanes_.batches[slot.batch];
    for (int k = 0; k < slot.points(); ++k) {
      batch.point(k).impulse.now[slot.lane] = 0;
    }
    batch.friction_impulse.now[slot.lane] = 0;
  }
  bodies_.rewind();
  starts_cold_ = true;
}

void CrowdSolver::find_heavy_bodies() {
  constexpr double heavy_ratio = 10;
  double count = 0;
  double inverse_masses = 0;
  double least = no_bound;
  for (const Member& member : bodies_.members) {
    if (member.inverse_mass != 0) {
      ++count;
      inverse_masses += member.inverse_mass;
      least = std::min(least, member.inverse_mass);
    }
  }
  const double typical = inverse_masses / count;
  heavy_.clear();
  heavy_ratio_ = 0;
  if (!(typical > heavy_ratio * least)) {
    return;
  }
  heavy_ratio_ = typical / least;
  for (std::uint32_t member = 1; member < bodies_.members.size(); ++member) {
    const double inverse_mass = bodies_.members[member].inverse_mass;
    if (inverse_mass != 0 && bodies_.members[member].original == member &&
        typical > heavy_ratio * inverse_mass) {
      heavy_.push_back({member});
    }
  }
}

/// Since the last call.
double CrowdSolver::change_of_heavy_bodies() {
  double change = 0;
  for (HeavyBody& heavy : heavy_) {
    const V2 now = bodies_.change_of(heavy.member).velocity;
    change = std::max(change, terms_of(now - heavy.velocity));
    heavy.velocity = now;
  }
  return change;
}

Budget CrowdSolver::budget_for(const Context& context, const Island& island) const {
  const auto is_ram = [&](const HeavyBody& heavy) { return is_loose(context, heavy.member); };
  return Budget({.contacts = lanes_.slots.size(),
                 .impacts = island.impacts,
                 .crossing_speed = survey_.thinnest / context.dt,

                 .heavy_ratio = heavy_ratio_,
                 .is_rammed = std::ranges::any_of(heavy_, is_ram),
                 .is_pressed = pressed_,
                 .starts_cold = starts_cold_,
                 .is_throng = is_throng(),
                 .is_of_ragdolls = only_ragdolls_,
                 .must_converge = must_converge_});
}

bool CrowdSolver::iterate(Context& context, const Island& island, double approach) {
  Budget budget = budget_for(context, island);
  AccelerationSchedule schedule;
  for (bool goes_on = true; goes_on;) {
    const float share = schedule.share();
    bodies_.carry_on(share, context.tasks.simd);
    if (budget.done() == 0) {
      apply_rollers();
    }
    solve_joints(context, island);
    const double heavy_change = change_of_heavy_bodies();
    double change = sweep(Pass::velocity, context.tasks, share);
    change = std::max(change, resist_rolling(context));
    schedule.note(change);
    goes_on = budget.iterates_again(approach, change, heavy_change);
  }
  rows_ = (budget.done() + 1) * (lanes_.rows() + rollers_.size());
  return budget.has_converged();
}

bool CrowdSolver::solve_velocities(Context& context, const Island& island) {
  aim_joints(context, island);
  bodies_.clear(context.bodies);
  lanes_.build(context.bodies, island.contacts, bodies_);
  bodies_.load(context);
  fill(context, island);
  find_heavy_bodies();
  const double approach = lanes_.set_up(bodies_, context.tasks) / bodies_.scales.speed;
  sweep(Pass::warm_start, context.tasks);
  if (warm_start_overshoots(context)) {
    start_cold();
  }
  motions_.resize(bodies_.members.size());
  warm_changes_.resize(bodies_.members.size());
  for (std::uint32_t member = 1; member < bodies_.members.size(); ++member) {
    warm_changes_[member] = bodies_.change_of(member).velocity;
  }
  find_rollers(context, island);
  return iterate(context, island, approach);
}

CrowdSolver::Pushes CrowdSolver::aim_pushes(const Context& context, std::size_t begin,
                                            std::size_t end) {
  double deepest = 0;
  bool squeezed = false;
  const double per_length = bodies_.scales.speed / context.dt;
  for (std::size_t index = begin; index < end; ++index) {
    const Slot slot = lanes_.slots[index];
    const Contact& contact = *slot.contact;
    ContactBatch& batch = lanes_.batches[slot.batch];
    prefetch_ahead(contact);
    squeezed = squeezed || contact.depth() > push_share * contact.thickness;
    const auto aim = [&](std::size_t k, ContactBatch::Point& lanes) {
      const double speed =
          parting_speed(contact.normal, contact.points[k], motions_[slot.a], motions_[slot.b]);
      const double target = push_target(context, contact, k, speed - chords_[index][k], slop_share);
      deepest = std::max(deepest, target);
      lanes.target[slot.lane] = static_cast<float>(per_length * target);
      lanes.impulse.now[slot.lane] = 0;
    };
    aim(0, batch.first);
    if (slot.two_points) {
      aim(1, batch.second);
    }
  }
  return {deepest, squeezed};
}

/// The same rows once more, for the motions that would undo the overlaps within the substep.
bool CrowdSolver::find_pushes(Context& context, const Island& island) {
  const std::size_t count = survey_.some_deep ? lanes_.slots.size() : 0;
  pushes_.resize(Tasks::chunks(count, contacts_per_chunk));
  context.tasks.for_chunks(count, contacts_per_chunk,
                           [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                             pushes_[chunk] = aim_pushes(context, begin, end);
                           });
  Pushes all;
  for (const Pushes& part : pushes_) {
    all = {std::max(all.longest, part.longest), all.squeezed || part.squeezed};
  }
  if (all.longest == 0) {
    return false;
  }
  bodies_.rewind();
  stand_still(context, island);
  Budget budget = budget_for(context, island);
  AccelerationSchedule schedule;
  for (bool goes_on = true; goes_on;) {
    bodies_.carry_on(schedule.share(), context.tasks.simd);
    const double change = sweep(Pass::position, context.tasks, schedule.share());
    schedule.note(change);
    solve_joints(context, island, true);
    goes_on = budget.pushes_again(all.longest / context.dt, all.squeezed, change,
                                  change_of_heavy_bodies());
  }
  rows_ += budget.done() * lanes_.rows();
  return true;
}

bool CrowdSolver::solve(Context& context, const Island& island, bool must_converge) {
  must_converge_ = must_converge;
  const bool succeeds = solve_velocities(context, island) || !must_converge;
  if (succeeds) {
    give_impulses(context, island);
    book_impulses(context, island);
    if (find_pushes(context, island)) {
      shift_bodies(context, island);
    }
  }
  context.counters.solver_rows += rows_;
  return succeeds;
}

void CrowdSolver::find_impulses(Context& context, const Island& island) {
  must_converge_ = false;
  solve_velocities(context, island);
  give_impulses(context, island);
  has_pushes_ = find_pushes(context, island);
}

void CrowdSolver::apply_impulses(Context& context, const Island& island) {
  book_impulses(context, island);
  if (has_pushes_) {
    shift_bodies(context, island);
  }
  context.counters.solver_rows += rows_;
}

}  // namespace invar2d::detail
