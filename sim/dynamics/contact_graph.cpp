#include "dynamics/contact_graph.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace invar2d::detail {
namespace {

constexpr std::size_t colour_count = 32;

using Member = ContactGraph::Member;

/// How much a unit impulse on the levers p changes the speed on the levers q, along one direction.
double mobility_between(const Member& a, const Member& b, double p_a, double p_b, double q_a,
                        double q_b) {
  return (a.inverse_mass + b.inverse_mass) +
         (a.inverse_inertia * p_a * q_a + b.inverse_inertia * p_b * q_b);
}

double mobility_between(const Member& a, const Member& b, const ContactPoint& p,
                        const ContactPoint& q) {
  return mobility_between(a, b, p.lever_a, p.lever_b, q.lever_a, q.lever_b);
}

std::uint32_t batches_for(std::uint32_t contacts) {
  return (contacts + group_lanes - 1) / group_lanes;
}

}  // namespace

/// Each contact gets its own copy of a body that is not dynamic, so that no two lanes write to one.
std::uint32_t ContactGraph::enlist(const Bodies& bodies, std::uint32_t body) {
  if (member_of_[body] != no_member) {
    return member_of_[body];
  }
  const auto member = static_cast<std::uint32_t>(members.size());
  members.push_back(
      {body, 0, bodies.inverse_mass(body), bodies.inverse_inertia(body), bodies.motion(body)});
  motions.push_back(solver_body(bodies.motion(body)));
  if (bodies.is_dynamic(body)) {
    member_of_[body] = member;
  }
  return member;
}

/// Two points so close that they act as one would make a singular pair of rows.
bool ContactGraph::needs_two_points(const Seat& seat) const {
  if (seat.contact->count < 2) {
    return false;
  }
  const Member& a = members[seat.a];
  const Member& b = members[seat.b];
  const auto& [p, q] = seat.contact->points;
  const double cross = mobility_between(a, b, p, q);
  return cross * cross < (1 - 1e-4) * mobility_between(a, b, p, p) * mobility_between(a, b, q, q);
}

/// The lowest colour that neither body has. Past the last, a contact gets a run to itself.
std::size_t ContactGraph::choose_run(const Seat& seat) {
  std::uint32_t& of_a = members[seat.a].colours;
  std::uint32_t& of_b = members[seat.b].colours;
  const auto colour = static_cast<std::size_t>(std::countr_one(of_a | of_b));
  if (colour == colour_count) {
    runs_.emplace_back();
    return runs_.size() - 1;
  }
  of_a |= 1U << colour;
  of_b |= 1U << colour;
  return 2 * colour + (seat.two_points ? 1 : 0);
}

void ContactGraph::fill(const Seat& seat) {
  const Contact& contact = *seat.contact;
  const Member& a = members[seat.a];
  const Member& b = members[seat.b];
  ContactBatch& batch = batches[seat.batch];
  const std::size_t lane = seat.lane;
  if (lane == 0) {
    batch = {};
  }
  batch.a[lane] = seat.a;
  batch.b[lane] = seat.b;
  batch.normal_x[lane] = contact.normal.x;
  batch.normal_y[lane] = contact.normal.y;
  batch.inverse_mass_a[lane] = a.inverse_mass;
  batch.inverse_mass_b[lane] = b.inverse_mass;
  batch.inverse_inertia_a[lane] = a.inverse_inertia;
  batch.inverse_inertia_b[lane] = b.inverse_inertia;
  const auto fill_point = [&](ContactBatch::Point& lanes, const ContactPoint& point) {
    const double mobility = mobility_between(a, b, point, point);
    lanes.lever_a[lane] = point.lever_a;
    lanes.lever_b[lane] = point.lever_b;
    lanes.inverse_mobility[lane] = 1 / mobility;
    return mobility;
  };
  const ContactPoint& first = seat.point(0);
  const ContactPoint& second = seat.point(1);
  const double first_mobility = fill_point(batch.first, first);
  const double reach_a = 0.5 * (first.reach_a + second.reach_a);
  const double reach_b = 0.5 * (first.reach_b + second.reach_b);
  batch.reach_a[lane] = reach_a;
  batch.reach_b[lane] = reach_b;
  batch.inverse_tangent_mobility[lane] =
      1 / mobility_between(a, b, reach_a, reach_b, reach_a, reach_b);
  batch.friction[lane] = contact.surface.friction;
  if (seat.two_points) {
    const double second_mobility = fill_point(batch.second, second);
    const double cross = mobility_between(a, b, first, second);
    batch.first_mobility[lane] = first_mobility;
    batch.second_mobility[lane] = second_mobility;
    batch.cross_mobility[lane] = cross;
    batch.inverse_determinant[lane] = 1 / (first_mobility * second_mobility - cross * cross);
  }
}

void ContactGraph::build(const Bodies& bodies, std::span<const Contact* const> contacts) {
  for (const Member& member : members) {
    member_of_[member.body] = no_member;
  }
  member_of_.resize(bodies.count, no_member);
  members.assign(1, {});
  motions.assign(1, {});
  runs_.assign(2 * colour_count, {});
  seats.clear();
  for (const Contact* contact : contacts) {
    const std::uint32_t a = enlist(bodies, contact->a);
    Seat& seat = seats.emplace_back();
    seat.contact = contact;
    seat.a = a;
    seat.b = enlist(bodies, contact->b);
    seat.two_points = needs_two_points(seat);
    seat.only_point = contact->points[1].depth > contact->points[0].depth ? 1 : 0;
    seat.batch = static_cast<std::uint32_t>(choose_run(seat));  // the run, until runs are placed
    ++runs_[seat.batch].contacts;
    runs_[seat.batch].two_points = seat.two_points;
  }
  std::uint32_t total = 0;
  for (Run& run : runs_) {
    run.first = total;
    total += batches_for(std::exchange(run.contacts, 0));
  }
  batches.resize(std::max<std::size_t>(batches.size(), total));
  for (Seat& seat : seats) {
    Run& run = runs_[seat.batch];
    seat.batch = run.first + run.contacts / group_lanes;
    seat.lane = run.contacts++ % group_lanes;
  }
  std::erase_if(runs_, [](const Run& run) { return run.contacts == 0; });
}

void ContactGraph::carry_on(double momentum, const Tasks& tasks) {
  if (momentum == 0) {
    earlier_motions_ = motions;
    return;
  }
  CarryJob job{motions, earlier_motions_.data(), momentum};
  carry_bodies(job, tasks.simd);
}

void ContactGraph::rewind() {
  for (std::size_t member = 0; member < members.size(); ++member) {
    motions[member] = solver_body(members[member].before);
  }
}

void ContactGraph::impose(std::uint32_t member, const Motion& motion) {
  const SolverBody imposed = solver_body(motion);
  for (std::size_t k = 0; k < 3; ++k) {
    earlier_motions_[member].values[k] += imposed.values[k] - motions[member].values[k];
  }
  motions[member] = imposed;
}

double ContactGraph::sweep(Sweep kind, const Tasks& tasks, double momentum) {
  constexpr std::size_t batches_per_chunk = 256;
  double change = 0;
  for (const Run& run : runs_) {
    const std::size_t count = batches_for(run.contacts);
    changes_.resize(Tasks::chunks(count, batches_per_chunk));
    tasks.for_chunks(count, batches_per_chunk,
                     [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                       SweepJob job{std::span(batches).subspan(run.first + begin, end - begin),
                                    motions.data(), kind, run.two_points, momentum};
                       sweep_batches(job, tasks.simd);
                       changes_[chunk] = job.change;
                     });
    change = std::max(change, *std::max_element(changes_.begin(), changes_.end()));
  }
  return change;
}

}  // namespace invar2d::detail
