#include "islands/crowd.hpp"

#include <algorithm>

#include "islands/small_island.hpp"
#include "joints/joint_stages.hpp"
#include "solver/iteration_schedule.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

/// An iteration that changes no velocity by more than this share of what is at stake is the last.
constexpr double converged_share = 1e-5;
/// One that changes a step's travel by more than this share of the thinnest body is not the last.
constexpr double squeeze_share = 0.005;
constexpr std::size_t fewest_iterations = 2;

void copy_contact(const ColouredContacts::Slot& slot, double per_time, const Chord& chord,
                  ContactBatch& batch) {
  const Contact& contact = *slot.contact;
  const std::size_t lane = slot.lane;
  const ContactPoint& first = slot.point(0);
  const ContactPoint& second = slot.point(1);
  const auto copy_point = [&](int k, ContactBatch::Point& lanes) {
    const ContactPoint& point = slot.point(k);
    lanes.lever_a[lane] = point.lever_a;
    lanes.lever_b[lane] = point.lever_b;
    lanes.target[lane] = per_time * std::min(point.depth, 0.0) + chord.parting[slot.place(k)];
  };
  batch.a[lane] = slot.a;
  batch.b[lane] = slot.b;
  batch.normal_x[lane] = contact.normal.x;
  batch.normal_y[lane] = contact.normal.y;
  batch.reach_a[lane] = 0.5 * (first.reach_a + second.reach_a);
  batch.reach_b[lane] = 0.5 * (first.reach_b + second.reach_b);
  batch.slip_target[lane] = chord.slip;
  batch.friction[lane] = contact.surface.friction;
  copy_point(0, batch.first);
  if (slot.two_points) {
    copy_point(1, batch.second);
  }
}

}  // namespace

/// Puts each contact in its lane, with the impulses of the last solve. With no force that lasts,
/// those say nothing, and could only add energy.
void CrowdSolver::fill(const Context& context, const Island& island) {
  static constexpr WarmStart unloaded;
  const double dt = context.dt;
  const double per_time = 1 / dt;
  const bool pressed = !island.mechanisms.empty() ||
                       std::any_of(lanes_.members.begin(), lanes_.members.end(),
                                   [](const SolverMember& each) { return each.gain != Motion{}; });
  loads_.assign(lanes_.members.size(), {});
  std::size_t loaded = 0;
  thinnest_ = no_bound;
  for (const ColouredContacts::Slot slot : lanes_.slots) {
    const Contact& contact = *slot.contact;
    ContactBatch& batch = lanes_.batches[slot.batch];
    Chord chord = chord_of(context, contact);
    chord.slip -= belt_speed(context.scene, contact);
    copy_contact(slot, per_time, chord, batch);
    const WarmStart* last = pressed ? island.last_load(contact) : nullptr;
    const WarmStart& warm = last != nullptr ? *last : unloaded;
    loaded += last != nullptr ? 1 : 0;
    thinnest_ = std::min(thinnest_, contact.thickness);
    const auto [low, high] = warm.normal_force;
    batch.first.impulse.now[slot.lane] = dt * (slot.two_points ? low : low + high);
    if (slot.two_points) {
      batch.second.impulse.now[slot.lane] = dt * high;
    }
    batch.friction_impulse.now[slot.lane] = dt * warm.friction_force;
    // The solve may take this impulse back, but not its rounding.
    const V2 size = dt * (low + high) * V2{std::abs(contact.normal.x), std::abs(contact.normal.y)};
    loads_[slot.a].impulses += size;
    loads_[slot.b].impulses += size;
    batch.tolerance[slot.lane] = velocity_tolerance(context, island, contact);
  }
  starts_cold_ = pressed && island.impacts == 0 && 16 * loaded < lanes_.slots.size();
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
  for (std::size_t index = 1; index < lanes_.members.size(); ++index) {
    const SolverMember& member = lanes_.members[index];
    if (is_loose(context, member)) {
      const V2 change = motion_of(lanes_.motions[index]).velocity - member.before.velocity;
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
  for (const ColouredContacts::Slot& slot : lanes_.slots) {
    const ContactBatch& batch = lanes_.batches[slot.batch];
    for (int k = 0; k < slot.points(); ++k) {
      gain += (k == 0 ? batch.first : batch.second).impulse.now[slot.lane] *
              parting_speed(slot.contact->normal, slot.point(k), lanes_.members[slot.a].before,
                            lanes_.members[slot.b].before);
    }
  }
  return gain > 0;
}

void CrowdSolver::start_cold() {
  for (const ColouredContacts::Slot& slot : lanes_.slots) {
    ContactBatch& batch = lanes_.batches[slot.batch];
    for (int k = 0; k < slot.points(); ++k) {
      batch.point(k).impulse.now[slot.lane] = 0;
    }
    batch.friction_impulse.now[slot.lane] = 0;
  }
  lanes_.rewind();
  starts_cold_ = true;
}

/// An iteration gives a body R times as heavy as those under it only 1/R of the impulse that it
/// needs. With acceleration that takes some multiple of √R iterations.
void CrowdSolver::find_heavy_bodies() {
  constexpr double heavy_ratio = 10;
  double count = 0;
  double inverse_masses = 0;
  double least = no_bound;
  for (const SolverMember& member : lanes_.members) {
    if (member.inverse_mass != 0) {
      ++count;
      inverse_masses += member.inverse_mass;
      least = std::min(least, member.inverse_mass);
    }
  }
  const double typical = inverse_masses / count;
  heavy_.clear();
  iterations_for_heavy_ = 0;
  if (!(typical > heavy_ratio * least)) {
    return;
  }
  iterations_for_heavy_ =
      static_cast<std::size_t>(std::min(12 * std::sqrt(typical / least), 1000.0));
  for (std::uint32_t member = 1; member < lanes_.members.size(); ++member) {
    const double inverse_mass = lanes_.members[member].inverse_mass;
    if (inverse_mass != 0 && typical > heavy_ratio * inverse_mass) {
      heavy_.push_back({member});
    }
  }
}

/// Since the last call.
double CrowdSolver::change_of_heavy_bodies() {
  double change = 0;
  for (HeavyBody& heavy : heavy_) {
    const V2 now = motion_of(lanes_.motions[heavy.member]).velocity;
    change = std::max(change, terms_of(now - heavy.velocity));
    heavy.velocity = now;
  }
  return change;
}

void CrowdSolver::solve_joints(Context& context, const Island& island) {
  for (Mechanism* mechanism : island.mechanisms) {
    DirectSolver& solver = mechanism->solver();
    for (Link& link : solver.links) {
      if (const std::uint32_t member = lanes_.member_of(link.body)) {
        link.free = link.free + (motion_of(lanes_.motions[member]) - link.motion);
      }
    }
    solver.solve(context.counters);
    for (const Link& link : solver.links) {
      if (const std::uint32_t member = lanes_.member_of(link.body)) {
        lanes_.impose(member, link.motion);
      }
    }
  }
}

void CrowdSolver::iterate(Context& context, const Island& island, double speed_scale) {
  const std::size_t limit = starts_cold_ ? iterations_from_cold(lanes_.slots.size())
                                         : most_iterations(lanes_.slots.size(), island.impacts);
  AccelerationSchedule schedule;
  std::size_t done = 0;
  for (bool goes_on = true; goes_on;) {
    const double share = schedule.share();
    lanes_.carry_on(share, context.tasks);
    if (done == 0) {
      apply_rollers();
    }
    solve_joints(context, island);
    const double heavy_change = change_of_heavy_bodies();
    double change = lanes_.sweep(Pass::velocity, context.tasks, share);
    change = std::max(change, resist_rolling(context));
    schedule.note(change);
    speed_scale = std::max(speed_scale, change);
    ++done;
    const double tolerance = converged_share * speed_scale;
    goes_on = speed_scale != 0 && (done < fewest_iterations || change > tolerance) &&
              (done < limit ||
               (done < most_iterations_in_a_squeeze(lanes_.slots.size()) &&
                change * context.dt > squeeze_share * thinnest_) ||
               (done < iterations_for_heavy_ && heavy_change > tolerance));
  }
  context.counters.solver_rows += (done + 1) * (lanes_.rows() + rollers_.size());
  // Many accelerated iterations pile up rounding, so the velocities are made anew from the
  // impulses.
  if (done > 12 || !island.mechanisms.empty()) {
    lanes_.rewind();
    lanes_.sweep(Pass::warm_start, context.tasks);
    apply_rollers();
    context.counters.solver_rows += lanes_.rows();
    for (Mechanism* mechanism : island.mechanisms) {
      for (Link& link : mechanism->solver().links) {
        link.free = link.motion = link.before;
      }
    }
  }
  solve_joints(context, island);
}

void CrowdSolver::solve(Context& context, const Island& island) {
  for (Mechanism* mechanism : island.mechanisms) {
    mechanism->solver().clear();
    add_aimed_joints(context, *mechanism, mechanism->solver());
    mechanism->solver().prepare(context.tasks.simd);
  }
  lanes_.build(context, island.contacts);
  fill(context, island);
  find_heavy_bodies();
  const double speed_scale = lanes_.start(context.tasks);
  if (warm_start_overshoots(context)) {
    start_cold();
  }
  for (std::size_t member = 1; member < loads_.size(); ++member) {
    loads_[member].warm_velocity = motion_of(lanes_.motions[member]).velocity;
  }
  find_rollers(context, island);
  iterate(context, island, speed_scale);
  book(context, island);
  for (std::size_t member = 1; member < lanes_.members.size(); ++member) {
    if (context.bodies.is_dynamic(lanes_.members[member].body)) {
      context.bodies.set_motion(lanes_.members[member].body, motion_of(lanes_.motions[member]));
    }
  }
  for (Mechanism* mechanism : island.mechanisms) {
    commit_solve(context, mechanism->solver());
  }
  if (is_deep(island, slop_share)) {
    push_apart(context, island);
  }
}

/// The same rows once more, in which motions stand for displacements.
void CrowdSolver::push_apart(Context& context, const Island& island) {
  double deepest = 0;
  bool squeezed = false;
  for (const ColouredContacts::Slot& slot : lanes_.slots) {
    const Contact& contact = *slot.contact;
    ContactBatch& batch = lanes_.batches[slot.batch];
    for (int k = 0; k < slot.points(); ++k) {
      const double speed =
          parting_speed(contact.normal, slot.point(k), motion_of(lanes_.motions[slot.a]),
                        motion_of(lanes_.motions[slot.b]));
      const double target = push_target(context, contact, slot.place(k), speed, slop_share);
      deepest = std::max(deepest, target);
      squeezed = squeezed || slot.point(k).depth > push_share * contact.thickness;
      batch.point(k).target[slot.lane] = target;
      batch.point(k).impulse.now[slot.lane] = 0;
    }
  }
  if (deepest == 0) {
    return;
  }
  std::fill(lanes_.motions.begin(), lanes_.motions.end(), SolverBody{});
  for (Mechanism* mechanism : island.mechanisms) {
    mechanism->solver().stand_still();
  }
  const std::size_t limit = most_pushes(lanes_.slots.size(), squeezed);
  AccelerationSchedule schedule;
  std::size_t done = 0;
  for (bool goes_on = true; goes_on;) {
    lanes_.carry_on(schedule.share(), context.tasks);
    const double change = lanes_.sweep(Pass::position, context.tasks, schedule.share());
    schedule.note(change);
    solve_joints(context, island);
    const bool lifts = change_of_heavy_bodies() > 1e-4 * deepest;
    ++done;
    goes_on =
        change >= 1e-3 * deepest && (done < limit || (lifts && done < iterations_for_heavy_ / 3));
  }
  context.counters.solver_rows += done * lanes_.rows();
  const auto shift = [&](std::uint32_t body, const Motion& push) {
    displace(context, body, allowed_share(context.bodies, body, push, no_bound) * push,
             Account::overlap);
  };
  for (std::size_t member = 1; member < lanes_.members.size(); ++member) {
    shift(lanes_.members[member].body, motion_of(lanes_.motions[member]));
  }
  for (Mechanism* mechanism : island.mechanisms) {
    for (const Link& link : mechanism->solver().links) {
      if (lanes_.member_of(link.body) == ColouredContacts::no_member) {
        shift(link.body, link.motion);
      }
    }
  }
}

}  // namespace invar2d::detail
