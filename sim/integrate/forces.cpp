#include "integrate/forces.hpp"

#include "dynamics/booking.hpp"
#include "integrate/attraction.hpp"
#include "joints/spring_joint.hpp"
#include "math/lanes.hpp"

namespace invar2d::detail {
namespace {

/// What a body takes from a change of motion that it is about to get.
Entry given_by(const Bodies& bodies, std::uint32_t body, const Motion& gain) {
  const Motion before = bodies.motion(body);
  return given_to(bodies, body, bodies.mass[body] * gain.velocity, bodies.inertia[body] * gain.spin,
                  {before, {before.velocity + gain.velocity, before.spin + gain.spin}});
}

}  // namespace

double attraction_share(const Context& context, std::uint32_t body) {
  const auto& attraction = context.scene.setup.def.attraction;
  if (!attraction) {
    return 0;
  }
  const Bodies& bodies = context.bodies;
  Wide sum;
  for (std::uint32_t other = first_body_slot; other < bodies.count; ++other) {
    const V2 offset = bodies.position(other) - bodies.position(body);
    const double squared = dot(offset, offset) + attraction->softening * attraction->softening;
    if (other != body && squared > 0) {
      sum += Wide{bodies.mass[other] / std::sqrt(squared)};
    }
  }
  return -attraction->constant * bodies.mass[body] * sum.high;
}

void Forces::sum_over_pairs(const Context& context, bool with_field) {
  constexpr std::size_t bodies_per_task = 128;
  const std::size_t count = context.bodies.padded_count();
  for (auto* column : {&sums_, &field_x_, &field_y_}) {
    column->resize(count);
  }
  context.tasks.for_chunks(
      count, bodies_per_task, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
        AttractionJob job{
            &context.bodies, context.scene.setup.def.attraction->softening, begin,          end,
            sums_.data(),    with_field ? field_x_.data() : nullptr,        field_y_.data()};
        sum_attraction(job, context.tasks.simd);
      });
}

StoredEnergy Forces::stored_energy(const Context& context) {
  const Bodies& bodies = context.bodies;
  Wide energy;
  double scale = 0;
  const auto add = [&](double term) {
    energy += Wide{term};
    scale += std::abs(term);
  };
  if (const auto& attraction = context.scene.setup.def.attraction) {
    sum_over_pairs(context, false);
    for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
      if (bodies.is_dynamic(body)) {
        add(-0.5 * attraction->constant * bodies.mass[body] * sums_[body]);
      }
    }
  }
  if (context.scene.joint_graph.springs() > 0) {
    for (const Joint& joint : context.joints) {
      if (joint.has_spring()) {
        add(spring_energy(joint, bodies));
      }
    }
  }
  return {energy.high, scale};
}

Motion& Forces::acceleration_of(std::uint32_t body) {
  if (listed_[body] == 0) {
    accelerated_.push_back(body);
    listed_[body] = 1;
  }
  return accelerations_[body];
}

void Forces::begin(Context& context) {
  for (const std::uint32_t body : accelerated_) {
    accelerations_[body] = {};
    listed_[body] = 0;
  }
  accelerated_.clear();
  driven_.clear();
  context.accelerations = {};
  if (context.scene.setup.def.attraction || context.scene.joint_graph.springs() > 0 ||
      !context.forces.empty()) {
    const std::size_t count = std::max<std::size_t>(listed_.size(), context.bodies.count);
    accelerations_.resize(count);
    listed_.resize(count);
    context.accelerations = accelerations_;
  }
}

void Forces::sample(const Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  if (context.accelerations.empty() || !bodies.is_dynamic(body)) {
    return;
  }
  Motion sum = context.applied_acceleration(body);
  if (const auto& attraction = context.scene.setup.def.attraction) {
    const std::size_t first = body - body % column_padding;
    AttractionJob job{&bodies,      attraction->softening, first,          first + column_padding,
                      sums_.data(), field_x_.data(),       field_y_.data()};
    sum_attraction(job, context.tasks.simd);
    sum.velocity += attraction->constant * V2{field_x_[body], field_y_[body]};
  }
  context.scene.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
    if (const Joint& joint = context.joints[slot]; joint.has_spring()) {
      const Exchange pull = spring_impulse(joint, bodies, 1);
      sum = pushed(sum, body == joint.a ? -pull.impulse : pull.impulse,
                   body == joint.a ? pull.torque_a : pull.torque_b, bodies.inverse_mass(body),
                   bodies.inverse_inertia(body));
    }
  });
  acceleration_of(body) = sum;
}

void Forces::add_attraction(Context& context) {
  const Bodies& bodies = context.bodies;
  const double constant = context.scene.setup.def.attraction->constant;
  sum_over_pairs(context, true);
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (bodies.is_dynamic(body)) {
      acceleration_of(body).velocity += constant * V2{field_x_[body], field_y_[body]};
      const double impulses = std::abs(constant) * bodies.mass[body] * sums_[body] * context.dt;
      context.books.weigh({0, impulses, impulses * terms_of(bodies.position(body)), 0});
      const V2 pull =
          constant * bodies.mass[body] * context.dt * V2{field_x_[body], field_y_[body]};
      context.tell({{walls_slot, body, {}, pull}, Cause::attraction});
    }
  }
  context.conclude(Occasion::kick);
}

void Forces::add_spring(Context& context, std::uint32_t slot) {
  Joint& spring = context.joints[slot];
  const Bodies& bodies = context.bodies;
  const Exchange step = spring_impulse(spring, bodies, context.dt);
  const auto accelerate = [&](std::uint32_t body, V2 impulse, double torque) {
    if (bodies.is_dynamic(body)) {
      Motion& sum = acceleration_of(body);
      sum = pushed(sum, impulse, torque, bodies.inverse_mass(body) / context.dt,
                   bodies.inverse_inertia(body) / context.dt);
    }
    const Passage passage{bodies.motion(body), bodies.motion(body)};
    context.books.weigh(impulse_terms(context, body, impulse, torque, passage));
    return passage;
  };
  const Passage a = accelerate(spring.a, -step.impulse, step.torque_a);
  const Passage b = accelerate(spring.b, step.impulse, step.torque_b);
  // What a moving anchor puts into the spring is no error of the integrator.
  context.books.book_energy(Account::integrator, -book_reaction(context, step, a, b));
  spring.impulse -= step.impulse;
  spring.angular_impulse += step.impulse == V2{} ? step.torque_a : 0;
  context.tell({step, Cause::spring, slot});
  context.conclude(Occasion::kick);
}

/// Over a substep, a force gives the momentum F·h and the angular momentum (x × F + T)·h.
void Forces::add_applied(Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  const AppliedForce* applied = find_force(bodies, context.forces, body);
  if (applied == nullptr || bodies.is(body, status::idle)) {
    return;
  }
  acceleration_of(body) = context.applied_acceleration(body);
  driven_.push_back({body});
  const V2 impulse = context.dt * applied->total().force;
  const double torque = context.dt * applied->total().torque;
  const Passage passage{bodies.motion(body), bodies.motion(body)};
  context.books.book(Account::input,
                     {0, impulse, cross(bodies.position(body), impulse) + torque, 0});
  book_lock(context, body, torque);
  context.books.weigh(impulse_terms(context, body, impulse, torque, passage));
}

/// The gravity scales, with zeros for the bodies that the world's pass leaves alone.
const double* Forces::scales_of_active(const Bodies& bodies, bool some_idle) {
  if (!some_idle) {
    return bodies.gravity_scale.data();
  }
  scales_.resize(bodies.padded_count());
  std::ranges::transform(
      bodies.status, bodies.gravity_scale, scales_.begin(),
      [](std::uint8_t marks, double scale) { return (marks & status::idle) != 0 ? 0 : scale; });
  return scales_.data();
}

/// Over a substep, gravity gives the momentum M·g·h and the angular momentum (Σ m x) × g·h.
void Forces::kick_by_gravity(Context& context, const Scope& scope, bool book) {
  Bodies& bodies = context.bodies;
  const V2 gravity = context.scene.setup.gravity;
  if (gravity == V2{}) {
    return;
  }
  const V2 gain = 0.5 * context.dt * gravity;
  const auto credit = [&](std::uint32_t body) {
    if (context.body_ledger != nullptr && !bodies.is(body, status::idle)) {
      context.body_ledger->credit(body,
                                  given_by(bodies, body, {bodies.gravity_scale[body] * gain, 0}));
    }
  };
  if (scope.is_world()) {
    for (std::uint32_t body = 0; context.body_ledger != nullptr && body < bodies.count; ++body) {
      credit(body);
    }
    const double* scales =
        scales_of_active(bodies, scope.leaves_some_out || context.scene.census.asleep > 0);
    moments_.resize(Tasks::chunks(bodies.padded_count(), bodies_per_chunk));
    context.tasks.for_chunks(bodies.padded_count(), bodies_per_chunk,
                             [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                               GravityJob job{&bodies, scales, gain,
                                              begin,   end,    book ? &moments_[chunk] : nullptr};
                               pull_bodies(job, context.tasks.simd);
                             });
  } else {
    MassMoments sum;
    for (const std::uint32_t body : scope.bodies) {
      credit(body);
      const double mass = bodies.mass[body] * bodies.gravity_scale[body];
      const V2 moment = mass * bodies.position(body);
      sum = {sum.mass + Wide{mass}, sum.x + Wide{moment.x}, sum.y + Wide{moment.y},
             sum.mass_terms + std::abs(mass),
             sum.terms + V2{std::abs(moment.x), std::abs(moment.y)}};
      bodies.set_velocity(body, bodies.velocity(body) + bodies.gravity_scale[body] * gain);
    }
    moments_.assign(1, sum);
  }
  if (!book) {
    return;
  }
  const V2 whole = context.dt * gravity;
  for (const MassMoments& part : moments_) {
    context.books.book(Account::gravity,
                       {0, part.mass.high * whole, cross({part.x.high, part.y.high}, whole), 0});
    context.books.weigh({0, (part.mass_terms - std::abs(part.mass.high)) * terms_of(whole),
                         cross_terms(part.terms, whole), part.mass_terms * dot(gain, gain)});
  }
}

/// The work of attraction and springs goes to `integrator`. With the change of the stored energy,
/// which the step books there too, it would cancel if dt were zero.
void Forces::kick_by_accelerations(Context& context) {
  Bodies& bodies = context.bodies;
  const double time = 0.5 * context.dt;
  for (const std::uint32_t body : accelerated_) {
    if (accelerations_[body] == Motion{}) {
      continue;
    }
    const Motion gain = time * accelerations_[body];
    const Motion stored = gain - time * context.applied_acceleration(body);
    const Passage passage{bodies.motion(body), bodies.motion(body) + gain};
    const Entry given = given_by(bodies, body, gain);
    bodies.set_motion(body, passage.after);
    context.books.book_energy(Account::integrator,
                              power(bodies.mass[body] * stored.velocity,
                                    bodies.inertia[body] * stored.spin, passage.mean()));
    context.books.weigh(
        impulse_terms(context, body, given.momentum, bodies.inertia[body] * gain.spin, passage));
    if (context.body_ledger != nullptr) {
      context.body_ledger->credit(body, given);
    }
  }
}

void Forces::first_kick(Context& context, const Scope& scope) {
  kick_by_gravity(context, scope, true);
  begin(context);
  if (context.accelerations.empty()) {
    return;
  }
  for (const std::uint32_t body : scope.bodies) {
    add_applied(context, body);
  }
  for (std::size_t k = 0; scope.is_world() && k < context.forces.size(); ++k) {
    add_applied(context, context.forces[k].body);
  }
  if (context.scene.setup.def.attraction) {
    add_attraction(context);
  }
  for (const std::uint32_t spring : scope.springs) {
    add_spring(context, spring);
  }
  kick_by_accelerations(context);
  for (Driven& each : driven_) {
    each.kicked = context.bodies.motion(each.body);
  }
}

void Forces::second_kick(Context& context, const Scope& scope) {
  for (Driven& each : driven_) {
    each.blows = context.bodies.motion(each.body) - each.kicked;
  }
  kick_by_accelerations(context);
  kick_by_gravity(context, scope, false);
  for (Driven& each : driven_) {
    each.kicked = context.bodies.motion(each.body);
  }
}

/// F·Δx + T·Δθ, for the mean of the motions of the two drifts. That mean is written as the solver's
/// books have it, so that a force and the support that it presses on cancel to the last bit.
void Forces::book_applied_work(Context& context) {
  for (const Driven& each : driven_) {
    const Wrench applied = find_force(context.bodies, context.forces, each.body)->total();
    const Motion around_solve = mean(each.kicked, context.bodies.motion(each.body));
    const Motion way =
        true_motion(context, each.body, around_solve, -0.5 * context.dt) - 0.5 * each.blows;
    context.books.book_energy(Account::input,
                              power(context.dt * applied.force, context.dt * applied.torque, way));
  }
}

void apply_drag(Context& context) {
  const Bodies& bodies = context.bodies;
  for (std::uint32_t body = 0; context.scene.census.damped > 0 && body < bodies.count; ++body) {
    if (!bodies.has(body, flag::damped) || bodies.is(body, status::asleep)) {
      continue;
    }
    const Traits& traits = context.scene.catalog.traits(body);
    // v/(1 + c·dt) = v − v·c·dt/(1 + c·dt)
    const auto loss = [&](double damping) {
      return damping * context.dt / (1 + damping * context.dt);
    };
    apply_outside_impulse(
        context, body, -loss(traits.damping) * bodies.mass[body] * bodies.velocity(body),
        -loss(traits.spin_damping) * bodies.inertia[body] * bodies.spin[body], Account::drag);
  }
}

}  // namespace invar2d::detail
