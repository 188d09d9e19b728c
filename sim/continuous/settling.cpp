#include <algorithm>

#include "collide/contact_finder.hpp"
#include "collide/regions.hpp"
#include "collide/surfaces.hpp"
#include "continuous/continuous_collision.hpp"
#include "islands/island.hpp"
#include "joints/joint_stages.hpp"
#include "solver/row_books.hpp"

// A plastic impact of a whole cluster of bodies at once, within a drift.

namespace invar2d::detail {
namespace {

/// The most bodies and mechanisms in a cluster. That many are a crowd.
constexpr std::size_t most_in_cluster = few_bodies + 1;
constexpr std::size_t work_on_full_cluster = 100'000;

/// Within a drift a joint's rates are not quite zero, and it keeps them. But a taut chain can lever
/// those into an approach, and stopping that would add energy. Then the joints stop too.
void solve_without_gain(Context& context, DirectSolver& solver, std::size_t most_work) {
  solver.solve(context.counters, most_work);
  double of_joints = 0;
  double of_contacts = 0;
  for (const Row& row : solver.rows) {
    const double work = solver.work_of(row);
    of_joints += row.role == RowRole::hold ? work : 0;
    of_contacts += row.of_contact() ? work : 0;
  }
  if (of_joints > std::abs(of_contacts)) {
    for (Row& row : solver.rows) {
      row.target = row.role == RowRole::hold ? 0 : row.target;
      row.impulse = 0;
    }
    solver.solve(context.counters, most_work);
  }
}

}  // namespace

/// A body brings its mechanism along, unless that is part of a crowd, which the middle of the
/// substep solves as a whole. A limp ragdoll counts as a crowd by itself, and does come along.
void ContinuousCollision::enlist(Context& context, std::uint32_t body) {
  if (!context.bodies.is_dynamic(body) || tracks_[body].place != 0) {
    return;
  }
  ++enlisted_;
  Mechanism* mechanism = holder_of(context, with_.mechanisms, body);
  if (mechanism != nullptr && !mechanism->is_limp() && context.bodies.is(body, status::crowded)) {
    mechanism = nullptr;
  }
  if (mechanism != nullptr) {
    cluster_mechanisms_.push_back(mechanism);
  }
  for (const std::uint32_t each :
       mechanism != nullptr ? mechanism->bodies() : std::span(&body, 1)) {
    if (track(each).place == 0) {
      cluster_.push_back(each);
      tracks_[each].place = static_cast<std::uint32_t>(cluster_.size());
    }
    if (request_.before_kicks) {
      with_.forces.sample(context, each);
    }
  }
}

void ContinuousCollision::gather_around(Context& context, std::uint32_t body, double time,
                                        Firmness firmness) {
  Bodies& bodies = context.bodies;
  const Scene& scene = context.scene;
  find_near(context, body, time, bodies.is(body, status::crowded));
  for (const std::uint32_t other : near_) {
    const std::uint64_t key = ordered_key(bodies, body, other);
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    const bool done = tracks_[other].place != 0 && tracks_[other].place <= tracks_[body].place;
    const bool shut_out = bodies.is_dynamic(other) && tracks_[other].place == 0 &&
                          (enlisted_ >= most_in_cluster ||
                           (bodies.is(body, status::crowded) && bodies.is(other, status::crowded)));
    if (done || shut_out || bodies.either_is_sensor(a, b) || !may_touch(scene, a, b) ||
        !with_.groups.shares_time(bodies, other)) {
      continue;
    }
    const std::size_t known = contacts_.size();
    collide_at(context, key, time, speculative_share, contacts_);
    if (contacts_.size() == known) {
      continue;
    }
    if (request_.before_kicks) {
      with_.forces.sample(context, other);
    }
    const double load = load_of(warm_starts_of(request_.warm_starts, key));
    bool bounces = load == 0 && std::ranges::all_of(std::span(contacts_).subspan(known),
                                                    [](const Contact& contact) {
                                                      return contact.surface.lossless();
                                                    });
    for (const Contact& contact : std::span(contacts_).subspan(known)) {
      bounces = bounces || (contact.surface.restitution > 0 &&
                            impact_speed(context, contact, lag_at(context, time)) > 0);
    }
    if (bounces && firmness != Firmness::last_resort && key != settling_) {
      contacts_.resize(known);
    } else {
      enlist(context, other);
    }
  }
}

/// False if a jolt presses on nothing.
bool ContinuousCollision::gather_cluster(Context& context, std::uint64_t key, double time,
                                         Firmness firmness) {
  const Bodies& bodies = context.bodies;
  for (const std::uint32_t body : cluster_) {
    tracks_[body].place = 0;
  }
  cluster_.clear();
  cluster_mechanisms_.clear();
  contacts_.clear();
  settling_ = key;
  enlisted_ = 0;
  enlist(context, first_of(key));
  enlist(context, second_of(key));
  const auto presses = [&](const Contact& contact) {
    const auto sinks = [&](const ContactPoint& point) {
      const double speed =
          parting_speed(contact.normal, point, bodies.motion(contact.a), bodies.motion(contact.b));
      return std::min(point.depth, 0.0) - context.dt * speed > 0.1 * slop_share * contact.thickness;
    };
    return !contact.surface.lossless() && (sinks(contact.points[0]) || sinks(contact.points[1]));
  };
  for (std::size_t done = 0, first_bodies = cluster_.size(); done < cluster_.size();) {
    gather_around(context, cluster_[done++], time, firmness);
    if (done == first_bodies && firmness == Firmness::jolt &&
        std::none_of(contacts_.begin(), contacts_.end(), presses)) {
      return false;
    }
  }
  return true;
}

/// Gaps may close within a substep, and so not within this drift. The far corner of a body that
/// rocks is left to land and bounce.
void ContinuousCollision::assemble(const Context& context, Firmness firmness) {
  DirectSolver& solver = assembly_.solver;
  assembly_.clear(context.bodies);
  for (Mechanism* mechanism : cluster_mechanisms_) {
    mechanism->append_to(context, solver);
  }
  assembly_.adopt_links();
  brace_joints(context, 1, solver);
  for (std::uint32_t index = 0; index < contacts_.size(); ++index) {
    const Contact& contact = contacts_[index];
    const bool bounces = contact.surface.restitution > 0 && firmness != Firmness::last_resort;
    for (Row& row : assembly_.add_contact(context.scene, contact, index, context.dt)) {
      if (bounces && row.error > slop_share * contact.thickness &&
          -solver.rate(row) > context.restitution_threshold(contact)) {
        row.high = 0;
      }
    }
  }
}

void ContinuousCollision::report_settling(Context& context) {
  for (const Contact& contact : contacts_) {
    if (contact.impulse != V2{}) {
      with_.touches.push_back(touch_of(contact, context.bodies.position(contact.a)));
    }
  }
  for_each_stop(contacts_, approaches_, [&](std::span<const Contact> pair, double speed) {
    report_stop(context, pair, speed, request_.warm_starts);
  });
}

/// False if the pair's course is as it was.
bool ContinuousCollision::settle(Context& context, std::uint64_t key, double time,
                                 Firmness firmness) {
  if (!gather_cluster(context, key, time, firmness)) {
    return false;
  }
  for (const std::uint32_t body : cluster_) {
    bring_forward(context, body, time);
  }
  approaches_.clear();
  bool had_bounces = false;
  bool is_elastic = true;
  for (const Contact& contact : contacts_) {
    approaches_.push_back(impact_speed(context, contact, lag_at(context, time)));
    had_bounces = had_bounces || (approaches_.back() > 0 && contact.surface.restitution == 1);
    is_elastic = is_elastic && !(contact.key() == key && contact.surface.restitution != 1);
  }
  DirectSolver& solver = assembly_.solver;
  assemble(context, firmness);
  solver.prepare(context.tasks.simd);
  const bool full = enlisted_ >= most_in_cluster;
  solve_without_gain(context, solver, full ? work_on_full_cluster : DirectSolver::usual_work);
  if (full) {
    // It has no answer by itself, as it leaves some out. Its island will finish the work.
    for (const std::uint32_t body : cluster_) {
      with_.census.crowded += context.bodies.is(body, status::crowded) ? 0 : 1;
      context.bodies.mark(body, status::crowded);
    }
  }
  const RowWork work = commit_rows(context, solver, lag_at(context, time), contacts_);
  // No material takes the energy of an elastic pair that has run out of impacts.
  const bool numerical =
      had_bounces && is_elastic &&
      (context.bodies.either_uses(first_of(key), second_of(key), feature::part_materials) ||
       pair_surface(context.scene, first_of(key), second_of(key)).restitution == 1);
  book_contact_work(context, work.holds + work.stops, work.friction,
                    numerical ? Account::overlap : Account::restitution);
  context.conclude(numerical ? Occasion::last_resort : Occasion::settling, lag_at(context, time));
  report_settling(context);
  if (work.jammed) {
    for (const Row& row : solver.rows) {
      if (row.role == RowRole::contact && solver.rate(row) < row.target) {
        jammed_.emplace_back(contacts_[row.source].key(), -solver.rate(row));
      }
    }
  }
  shaken_.clear();
  bool changed = false;
  for (const Link& link : solver.links) {
    if (link.motion == link.before) {
      continue;
    }
    shaken_.push_back(link.body);
    changed = changed || link.body == first_of(key) || link.body == second_of(key);
    if (const Mechanism* mechanism = holder_of(context, with_.mechanisms, link.body)) {
      context.joints[mechanism->joints().front()].jolted |=
          numerical ? jolt::numerical : jolt::plastic;
    }
  }
  change_courses(context, time);
  return changed;
}

}  // namespace invar2d::detail
