#include "solver/resting.hpp"

#include <algorithm>

#include "joints/joint_stages.hpp"
#include "solver/sweep_schedule.hpp"

namespace invar2d::detail {
namespace {

/// A sweep that changes no velocity by more than this share of what is at stake is the last.
constexpr double converged_share = 1e-5;
constexpr std::size_t fewest_sweeps = 2;

/// The contact's load in the last step, if it had any. Contacts must be asked for in their order.
const WarmStart* take_warm_start(std::span<const WarmStart>& rest, const Contact& contact) {
  while (!rest.empty() && rest.front().key() < contact.key()) {
    rest = rest.subspan(1);
  }
  for (auto warm = rest.begin(); warm != rest.end() && warm->key() == contact.key(); ++warm) {
    if (warm->parts == contact.parts) {
      return warm->loaded() ? &*warm : nullptr;
    }
  }
  return nullptr;
}

void copy_contact(const ContactGraph::Seat& seat, double per_time, ContactBatch& batch) {
  const Contact& contact = *seat.contact;
  const std::size_t lane = seat.lane;
  const ContactPoint& first = seat.point(0);
  const ContactPoint& second = seat.point(1);
  const auto copy_point = [&](const ContactPoint& point, ContactBatch::Point& lanes) {
    lanes.lever_a[lane] = point.lever_a;
    lanes.lever_b[lane] = point.lever_b;
    lanes.target[lane] = per_time * point.depth;
  };
  batch.a[lane] = seat.a;
  batch.b[lane] = seat.b;
  batch.normal_x[lane] = contact.normal.x;
  batch.normal_y[lane] = contact.normal.y;
  batch.reach_a[lane] = 0.5 * (first.reach_a + second.reach_a);
  batch.reach_b[lane] = 0.5 * (first.reach_b + second.reach_b);
  batch.friction[lane] = contact.surface.friction;
  copy_point(first, batch.first);
  if (seat.two_points) {
    copy_point(second, batch.second);
  }
}

}  // namespace

/// Puts each contact in its lane, with the impulses of the last step. One under load has a tremor,
/// as an unfinished solve leaves: if that came back as an approach, a deep pile would creep.
void RestingSolver::fill(const Context& context, std::span<const WarmStart> warm_starts) {
  static constexpr WarmStart unloaded;
  const double dt = context.dt;
  const double per_time = 1 / dt;
  loads_.assign(graph_.members.size(), {});
  for (const ContactGraph::Seat seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    ContactBatch& batch = graph_.batches[seat.batch];
    copy_contact(seat, per_time, batch);
    const WarmStart* last = take_warm_start(warm_starts, contact);
    const WarmStart& warm = last != nullptr ? *last : unloaded;
    const auto [low, high] = warm.normal_force;
    batch.first.impulse.now[seat.lane] = dt * (seat.two_points ? low : low + high);
    if (seat.two_points) {
      batch.second.impulse.now[seat.lane] = dt * high;
    }
    batch.friction_impulse.now[seat.lane] = dt * warm.friction_force;
    // The solve may take this impulse back, but not its rounding.
    const V2 size = dt * (low + high) * V2{std::abs(contact.normal.x), std::abs(contact.normal.y)};
    loads_[seat.a].impulses += size;
    loads_[seat.b].impulses += size;
    const bool bears = last != nullptr || contact.surface.lossless();
    batch.tremor[seat.lane] = bears ? context.rest_speed(contact.a, contact.b) : 0;
  }
}

void RestingSolver::solve_joints(Mechanism& mechanism) {
  for (Link& link : mechanism.links) {
    if (const std::uint32_t member = graph_.member_of(link.body)) {
      link.motion = motion_of(graph_.motions[member]);
    }
  }
  mechanism.solve();
  for (const Link& link : mechanism.links) {
    if (const std::uint32_t member = graph_.member_of(link.body)) {
      graph_.impose(member, link.motion);
    }
  }
}

void RestingSolver::solve_touched() {
  for (Mechanism* mechanism : touched_) {
    solve_joints(*mechanism);
  }
}

void RestingSolver::iterate(const Context& context, Mechanisms& mechanisms, double speed_scale,
                            std::size_t impacts) {
  touched_.clear();
  for (Mechanism& mechanism : mechanisms.all) {
    if (std::any_of(mechanism.links.begin(), mechanism.links.end(), [&](const Link& link) {
          return graph_.member_of(link.body) != ContactGraph::no_member;
        })) {
      touched_.push_back(&mechanism);
    } else {
      mechanism.solve();
    }
  }
  const std::size_t limit = most_sweeps(graph_.seats.size(), impacts);
  Momentum momentum;
  std::size_t sweeps = 0;
  for (bool converged = false; !converged && sweeps < limit;) {
    const double share = momentum.share();
    graph_.carry_on(share, context.tasks);
    solve_touched();
    const double change = graph_.sweep(Pass::velocity, context.tasks, share);
    momentum.note(change);
    speed_scale = std::max(speed_scale, change);
    ++sweeps;
    converged =
        speed_scale == 0 || (sweeps >= fewest_sweeps && change <= converged_share * speed_scale);
  }
  // Many sweeps with momentum pile up rounding, so the velocities are made anew from the impulses.
  if (sweeps > 12) {
    graph_.rewind();
    graph_.sweep(Pass::warm_start, context.tasks);
    for (Mechanism* mechanism : touched_) {
      mechanism->rewind();
    }
  }
  solve_touched();
}

void RestingSolver::solve(Context& context, Mechanisms& mechanisms,
                          std::span<const Contact> contacts, std::size_t impacts,
                          std::vector<WarmStart>& warm_starts) {
  choose_contacts(context, mechanisms, contacts);
  for (Mechanism& mechanism : mechanisms.all) {
    aim(context, mechanism);
  }
  if (resting_.empty()) {
    warm_starts.clear();
    for (Mechanism& mechanism : mechanisms.all) {
      mechanism.solve();
      settle_accounts(context, mechanism);
    }
    return;
  }
  graph_.build(context, resting_);
  // With no force that lasts, the last step's impulses say nothing, and could only add energy.
  if (context.scene.setup.gravity_strength == 0 && context.accelerations.empty() &&
      mechanisms.all.empty()) {
    warm_starts.clear();
  }
  fill(context, warm_starts);
  const double speed_scale = graph_.start(context.tasks);
  iterate(context, mechanisms, speed_scale, impacts);
  book(context, warm_starts);
  for (std::size_t member = 1; member < graph_.members.size(); ++member) {
    if (context.bodies.is_dynamic(graph_.members[member].body)) {
      context.bodies.set_motion(graph_.members[member].body, motion_of(graph_.motions[member]));
    }
  }
  for (const Mechanism& mechanism : mechanisms.all) {
    settle_accounts(context, mechanism);
  }
  push_apart(context);
}

}  // namespace invar2d::detail
