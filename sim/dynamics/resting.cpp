#include "dynamics/resting.hpp"

#include <algorithm>
#include <limits>

#include "dynamics/joint_stages.hpp"
#include "dynamics/strike.hpp"

namespace invar2d::detail {
namespace {

using Seat = ContactGraph::Seat;

/// A sweep that changes no velocity by more than this share of what is at stake is the last.
constexpr double converged_share = 1e-5;
constexpr std::size_t fewest_sweeps = 2;

/// Nesterov's schedule, with which k sweeps carry a load as far as about k²/4 plain ones would.
/// It starts over when the sweeps change more and not less, as friction can make them.
class Momentum {
 public:
  [[nodiscard]] double share() const { return sweeps_ < 2 ? 0 : (sweeps_ - 1) / (sweeps_ + 0.5); }

  void note(double change) {
    const bool diverges = change > 2 * least_change_;
    sweeps_ = diverges ? 0 : sweeps_ + 1;
    least_change_ = sweeps_ < 2 ? change : std::min(least_change_, change);
  }

 private:
  double sweeps_ = 0;
  double least_change_ = std::numeric_limits<double>::infinity();
};

/// Few contacts can afford many sweeps, which a heavy body on a light one needs. So does a pile
/// while bodies crash into it, or it would be squeezed and spring back.
std::size_t most_sweeps(std::size_t contacts, std::size_t impacts) {
  return std::clamp<std::size_t>(20'000 / contacts, 100 * impacts > contacts ? 40 : 9, 256);
}

/// A lossless pair that lies deep and does not move would never come apart by itself.
bool is_stuck(const Context& context, const Contact& contact) {
  if (contact.depth() <= 2 * slop_share * contact.thickness) {
    return false;
  }
  const Closing closing =
      closing_of(contact, context.bodies.motion(contact.a), context.bodies.motion(contact.b));
  return std::abs(closing.speed) <=
         closing.noise + 1e-12 * context.rest_speed(contact.a, contact.b);
}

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

/// A wedge can turn a small push into a long one, which is cut short so that nothing is jumped.
void shift_body(Context& context, std::uint32_t body, const Motion& shift) {
  Bodies& bodies = context.bodies;
  if (!bodies.is_dynamic(body) || (shift.velocity == V2{} && shift.spin == 0)) {
    return;
  }
  const double travel = terms_of(shift.velocity) + std::abs(shift.spin) * bodies.radius[body];
  const double share = std::min(1.0, bodies.thickness[body] / travel);
  bodies.set_position(body, bodies.position(body) + share * shift.velocity);
  bodies.angle[body] += share * shift.spin;
  book_displacement(context, body, share * shift.velocity, Account::overlap);
}

ContactBatch::Point& lanes_of(ContactBatch& batch, int point) {
  return point == 0 ? batch.first : batch.second;
}

int points_of(const Seat& seat) { return seat.two_points ? 2 : 1; }

}  // namespace

/// A lossless pair does not rest, unless a joint or a resting contact presses on one of its bodies.
void RestingSolver::choose_contacts(const Context& context, Mechanisms& mechanisms,
                                    std::span<const Contact> contacts) {
  resting_.clear();
  bool some_left_out = false;
  for (const Contact& contact : contacts) {
    if (contact.sensor) {
      continue;
    }
    if (!contact.surface.lossless() || mechanisms.of(contact.a) != nullptr ||
        mechanisms.of(contact.b) != nullptr || is_stuck(context, contact)) {
      resting_.push_back(&contact);
    } else {
      some_left_out = true;
    }
  }
  if (resting_.empty() || !some_left_out) {
    return;
  }
  contact_rests_.assign(contacts.size(), false);
  body_rests_.assign(context.bodies.count, false);
  const auto lay_to_rest = [&](const Contact& contact) {
    contact_rests_[static_cast<std::size_t>(&contact - contacts.data())] = true;
    body_rests_[contact.a] = true;
    body_rests_[contact.b] = context.bodies.is_dynamic(contact.b);
  };
  for (const Contact* contact : resting_) {
    lay_to_rest(*contact);
  }
  for (std::size_t known = 0; known != resting_.size();) {
    known = resting_.size();
    for (std::size_t k = 0; k < contacts.size(); ++k) {
      const Contact& contact = contacts[k];
      if (!contact_rests_[k] && !contact.sensor &&
          (body_rests_[contact.a] || body_rests_[contact.b])) {
        lay_to_rest(contact);
        resting_.push_back(&contact);
      }
    }
  }
  std::sort(resting_.begin(), resting_.end());  // they are all in one array
}

/// A gap may close by the middle of the next step. And as an impulse J does the work
/// J·(u_start + u_end)/2, a contact that began the step parting at u may end it approaching at u,
/// or it would add energy. Under load that does not go for the tremor of an unfinished solve, on
/// which a deep pile would creep. Returns the speed at stake.
double RestingSolver::set_targets(const Context& context, std::span<const WarmStart> warm_starts) {
  double speed_scale = 0;
  const double per_time = 1 / context.dt;
  loads_.assign(graph_.members.size(), {});
  for (const Seat& seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    ContactBatch& batch = graph_.batches[seat.batch];
    graph_.fill(seat);
    const WarmStart* warm = take_warm_start(warm_starts, contact);
    if (warm != nullptr) {
      const auto [low, high] = warm->normal_force;
      batch.first.impulse.now[seat.lane] = context.dt * (seat.two_points ? low : low + high);
      batch.second.impulse.now[seat.lane] = seat.two_points ? context.dt * high : 0;
      batch.friction_impulse.now[seat.lane] = context.dt * warm->friction_force;
      // The solve may take this impulse back, but not its rounding.
      const V2 size = context.dt * (low + high) *
                      V2{std::abs(contact.normal.x), std::abs(contact.normal.y)};
      loads_[seat.a].impulses += size;
      loads_[seat.b].impulses += size;
    }
    const Motion gain_a = context.gain_of(contact.a);
    const Motion gain_b = context.gain_of(contact.b);
    const bool bears = warm != nullptr || contact.surface.lossless();
    const double tremor = bears ? context.rest_speed(contact.a, contact.b) : 0;
    for (int k = 0; k < points_of(seat); ++k) {
      const ContactPoint& point = seat.point(k);
      const double now = parting_speed(contact.normal, point, graph_.members[seat.a].before,
                                       graph_.members[seat.b].before);
      const double start = now - parting_speed(contact.normal, point, gain_a, gain_b);
      lanes_of(batch, k).target[seat.lane] =
          std::min({per_time * point.depth, tremor - start, 0.0});
      speed_scale = std::max(speed_scale, -now);
    }
  }
  return speed_scale;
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
    const double change = graph_.sweep(Sweep::velocity, context.tasks, share);
    momentum.note(change);
    speed_scale = std::max(speed_scale, change);
    ++sweeps;
    converged =
        speed_scale == 0 || (sweeps >= fewest_sweeps && change <= converged_share * speed_scale);
  }
  // Many sweeps with momentum pile up rounding, so the velocities are made anew from the impulses.
  if (sweeps > 12) {
    graph_.rewind();
    graph_.sweep(Sweep::warm_start, context.tasks);
    for (Mechanism* mechanism : touched_) {
      mechanism->rewind();
    }
  }
  solve_touched();
}

/// A resting impulse books J·(ū − a·dt/2), with ū the mean relative speed around the whole solve
/// and a the relative acceleration from all forces. So a body at rest books nothing.
void RestingSolver::book(Context& context, std::vector<WarmStart>& warm_starts) {
  const auto passage_of = [&](std::size_t member) {
    return Passage{graph_.members[member].before, motion_of(graph_.motions[member])};
  };
  for (std::size_t member = 0; member < loads_.size(); ++member) {
    const Motion average = passage_of(member).mean();
    const Motion gain = context.gain_of(graph_.members[member].body);
    loads_[member].midway = {average.velocity - 0.5 * gain.velocity, average.spin - 0.5 * gain.spin};
  }
  RunningSum normal_work;
  RunningSum friction_work;
  RunningSum work_against_forces;
  const double per_time = 1 / context.dt;
  warm_starts.resize(graph_.seats.size());
  auto warm = warm_starts.begin();
  for (const Seat& seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    const ContactBatch& batch = graph_.batches[seat.batch];
    const std::size_t lane = seat.lane;
    const double first = batch.first.impulse.now[lane];
    const double second = seat.two_points ? batch.second.impulse.now[lane] : 0;
    const double friction = batch.friction_impulse.now[lane];
    const double low = per_time * (seat.two_points ? first : 0.5 * first);
    *warm++ = {contact.a, contact.b, contact.parts,
               {low, seat.two_points ? per_time * second : low}, per_time * friction};

    Load& a = loads_[seat.a];
    Load& b = loads_[seat.b];
    Exchange exchange{contact.a, contact.b, contact.shift};
    exchange.add({contact.normal, seat.point(0).lever_a, seat.point(0).lever_b}, first);
    exchange.add({contact.normal, seat.point(1).lever_a, seat.point(1).lever_b}, second);
    normal_work += exchange.work(a.midway, b.midway);
    const Axle across{perp(contact.normal), batch.reach_a[lane], batch.reach_b[lane]};
    friction_work += friction * across.rate(a.midway, b.midway);
    exchange.add(across, friction);

    const V2 size{std::abs(exchange.impulse.x), std::abs(exchange.impulse.y)};
    a.impulses += size;
    b.impulses += size;
    a.torques += std::abs(exchange.torque_a);
    b.torques += std::abs(exchange.torque_b);
    if (context.body_ledger != nullptr || leaves_pair(context.bodies, exchange)) {
      book_transfer(context, exchange, passage_of(seat.a), passage_of(seat.b));
    }
    if (!context.accelerations.empty()) {
      work_against_forces +=
          0.5 * context.dt *
          exchange.work(context.accelerations[contact.a], context.accelerations[contact.b]);
    }
  }
  for (std::size_t member = 1; member < loads_.size(); ++member) {
    context.books.weigh(impulse_terms(context, graph_.members[member].body, loads_[member].impulses,
                                      loads_[member].torques, passage_of(member)));
  }
  // Neither kind of force can give energy. Work above zero first offsets the other's loss, as an
  // unfinished solve shifts work between them; any that is left is the solver's error.
  const double total = normal_work.value() + friction_work.value();
  const double loss = std::min(total, 0.0);
  const double by_friction = std::clamp(friction_work.value(), loss, 0.0);
  context.books.book_energy(Account::friction, by_friction);
  context.books.book_energy(Account::restitution, loss - by_friction);
  context.books.book_energy(Account::integrator, work_against_forces.value() + (total - loss));
}

/// The same rows once more, in which motions stand for displacements.
void RestingSolver::push_apart(Context& context) {
  constexpr double share_per_step = 0.5;
  constexpr double longest_push = 0.2;  // of the thickness
  constexpr double steps_to_part = 10;  // a pair that parts sooner by itself is left alone
  if (std::none_of(resting_.begin(), resting_.end(), [](const Contact* contact) {
        return contact->depth() > 1.5 * slop_share * contact->thickness;
      })) {
    return;
  }
  double deepest = 0;
  for (const Seat& seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    ContactBatch& batch = graph_.batches[seat.batch];
    const double slop = slop_share * contact.thickness;
    for (int k = 0; k < points_of(seat); ++k) {
      double target = seat.point(k).depth - slop;
      if (target > 0) {
        const double speed =
            parting_speed(contact.normal, seat.point(k), motion_of(graph_.motions[seat.a]),
                          motion_of(graph_.motions[seat.b]));
        target = steps_to_part * context.dt * speed > target
                     ? 0
                     : std::min(share_per_step * target, longest_push * contact.thickness);
        deepest = std::max(deepest, target);
      }
      lanes_of(batch, k).target[seat.lane] = target;
      lanes_of(batch, k).impulse.now[seat.lane] = 0;
    }
  }
  if (deepest == 0) {
    return;
  }
  std::fill(graph_.motions.begin(), graph_.motions.end(), SolverBody{});
  for (Mechanism* mechanism : touched_) {
    mechanism->load(context);
    mechanism->stand_still();
  }
  Momentum momentum;
  for (std::size_t left = most_sweeps(graph_.seats.size(), 0) / 3; left > 0; --left) {
    graph_.carry_on(momentum.share(), context.tasks);
    const double change = graph_.sweep(Sweep::position, context.tasks, momentum.share());
    momentum.note(change);
    solve_touched();
    if (change < 1e-3 * deepest) {
      break;
    }
  }
  for (std::size_t member = 1; member < graph_.members.size(); ++member) {
    shift_body(context, graph_.members[member].body, motion_of(graph_.motions[member]));
  }
  for (const Mechanism* mechanism : touched_) {
    for (const Link& link : mechanism->links) {
      if (graph_.member_of(link.body) == ContactGraph::no_member) {
        shift_body(context, link.body, link.motion);
      }
    }
  }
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
  graph_.build(context.bodies, resting_);
  // With no force that lasts, the last step's impulses say nothing, and could only add energy.
  if (context.scene.setup.gravity_strength == 0 && context.accelerations.empty() &&
      mechanisms.all.empty()) {
    warm_starts.clear();
  }
  const double speed_scale = set_targets(context, warm_starts);
  graph_.sweep(Sweep::warm_start, context.tasks);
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
