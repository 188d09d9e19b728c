#include "integrate/forces.hpp"

#include "dynamics/booking.hpp"
#include "integrate/attraction.hpp"
#include "math/lanes.hpp"

namespace invar2d::detail {
namespace {

struct SpringLine {
  Jacobian axle;
  double stretch = 0;
};

SpringLine line_of(const Joint& spring, const Bodies& bodies) {
  const Anchors anchors = anchors_of(spring, bodies);
  const double distance = length(anchors.gap);
  const V2 direction = distance > 0 ? anchors.gap / distance : V2{};
  return {{direction, cross(anchors.arm_a, direction), cross(anchors.arm_b, direction)},
          distance - spring.length};
}

/// What a body takes from a change of motion that it is about to get.
Entry given_by(const Bodies& bodies, std::uint32_t body, const Motion& gain) {
  const Motion before = bodies.motion(body);
  return given_to(bodies, body, bodies.mass[body] * gain.velocity, bodies.inertia[body] * gain.spin,
                  {before, {before.velocity + gain.velocity, before.spin + gain.spin}});
}

}  // namespace

double spring_energy(const Joint& spring, const Bodies& bodies) {
  const double stretch = line_of(spring, bodies).stretch;
  return 0.5 * spring.stiffness * stretch * stretch;
}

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
  for (const std::uint32_t spring : context.scene.census.springs) {
    add(spring_energy(context.joints[spring], bodies));
  }
  return {energy.high, scale};
}

void Forces::add_attraction(Context& context) {
  const Bodies& bodies = context.bodies;
  const double constant = context.scene.setup.def.attraction->constant;
  sum_over_pairs(context, true);
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (bodies.is_dynamic(body)) {
      accelerations_[body].velocity = constant * V2{field_x_[body], field_y_[body]};
      const double impulses = std::abs(constant) * bodies.mass[body] * sums_[body] * context.dt;
      context.books.weigh({0, impulses, impulses * terms_of(bodies.position(body)), 0});
    }
  }
}

void Forces::add_springs(Context& context) {
  const Bodies& bodies = context.bodies;
  for (const std::uint32_t slot : context.scene.census.springs) {
    const Joint& spring = context.joints[slot];
    const SpringLine line = line_of(spring, bodies);
    Exchange step{spring.a, spring.b, spring.shift};
    step.add(line.axle, -spring.stiffness * line.stretch * context.dt);
    const auto accelerate = [&](std::uint32_t body, V2 impulse, double torque) {
      accelerations_[body] =
          pushed(accelerations_[body], impulse, torque, bodies.inverse_mass(body) / context.dt,
                 bodies.inverse_inertia(body) / context.dt);
      const Passage passage{bodies.motion(body), bodies.motion(body)};
      context.books.weigh(impulse_terms(context, body, impulse, torque, passage));
      return passage;
    };
    const Passage a = accelerate(spring.a, -step.impulse, step.torque_a);
    const Passage b = accelerate(spring.b, step.impulse, step.torque_b);
    // What a moving anchor puts into the spring is no error of the integrator.
    context.books.book_energy(Account::integrator, -book_reaction(context, step, a, b));
  }
}

/// Over a step, gravity gives the momentum M g dt and the angular momentum (Σ m x) × g dt.
void Forces::kick_by_gravity(Context& context, bool book) {
  Bodies& bodies = context.bodies;
  const V2 gravity = context.scene.setup.gravity;
  if (gravity == V2{}) {
    return;
  }
  const V2 gain = 0.5 * context.dt * gravity;
  for (std::uint32_t body = 0; context.body_ledger != nullptr && body < bodies.count; ++body) {
    context.body_ledger->credit(body, given_by(bodies, body, {gain, 0}));
  }
  moments_.resize(Tasks::chunks(bodies.padded_count(), bodies_per_chunk));
  context.tasks.for_chunks(
      bodies.padded_count(), bodies_per_chunk,
      [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        GravityJob job{&bodies, gain, begin, end, book ? &moments_[chunk] : nullptr};
        pull_bodies(job, context.tasks.simd);
      });
  if (!book) {
    return;
  }
  const V2 whole = context.dt * gravity;
  for (const MassMoments& part : moments_) {
    context.books.book(Account::gravity,
                       {0, part.mass.high * whole, cross({part.x.high, part.y.high}, whole), 0});
    context.books.weigh({0, 0, cross_terms(part.terms, whole), part.mass.high * dot(gain, gain)});
  }
}

/// The work of these kicks goes to `integrator`. With the change of the stored energy, which the
/// step books there too, it would cancel if dt were zero.
void Forces::kick_by_accelerations(Context& context) {
  Bodies& bodies = context.bodies;
  for (std::uint32_t body = first_body_slot; body < context.accelerations.size(); ++body) {
    const Motion& acceleration = accelerations_[body];
    if (acceleration.velocity == V2{} && acceleration.spin == 0) {
      continue;
    }
    const Motion gain{0.5 * context.dt * acceleration.velocity,
                      0.5 * context.dt * acceleration.spin};
    const Entry given = given_by(bodies, body, gain);
    const Motion before = bodies.motion(body);
    const Passage passage{before, {before.velocity + gain.velocity, before.spin + gain.spin}};
    bodies.set_motion(body, passage.after);
    context.books.book_energy(Account::integrator, given.energy);
    context.books.weigh(
        impulse_terms(context, body, given.momentum, bodies.inertia[body] * gain.spin, passage));
    if (context.body_ledger != nullptr) {
      context.body_ledger->credit(body, given);
    }
  }
}

/// No mode is faster than ω² = S_a + S_b of some spring, where S sums k/m over a body's springs.
int Forces::substeps_needed(const Context& context) {
  const Bodies& bodies = context.bodies;
  const std::vector<std::uint32_t>& springs = context.scene.census.springs;
  if (springs.empty()) {
    return 1;
  }
  sums_.assign(bodies.count, 0);
  for (const std::uint32_t slot : springs) {
    const Joint& spring = context.joints[slot];
    for (const auto& [body, arm] :
         {std::pair{spring.a, spring.anchor_a}, std::pair{spring.b, spring.anchor_b}}) {
      sums_[body] += spring.stiffness *
                     (bodies.inverse_mass(body) + bodies.inverse_inertia(body) * dot(arm, arm));
    }
  }
  double fastest = 0;
  for (const std::uint32_t slot : springs) {
    fastest = std::max(fastest, sums_[context.joints[slot].a] + sums_[context.joints[slot].b]);
  }
  return static_cast<int>(
      std::clamp(std::ceil(std::sqrt(fastest) * context.dt), 1.0, most_substeps));
}

void Forces::first_kick(Context& context) {
  kick_by_gravity(context, true);
  const bool attracts = context.scene.setup.def.attraction.has_value();
  if (!attracts && context.scene.census.springs.empty()) {
    return;
  }
  accelerations_.assign(context.bodies.count, {});
  if (attracts) {
    add_attraction(context);
  }
  add_springs(context);
  context.accelerations = accelerations_;
  kick_by_accelerations(context);
}

void Forces::second_kick(Context& context) {
  kick_by_accelerations(context);
  kick_by_gravity(context, false);
}

void apply_drag(Context& context) {
  const Bodies& bodies = context.bodies;
  for (const std::uint32_t body : context.scene.census.damped) {
    const Traits& traits = context.scene.catalog.traits(body);
    // v/(1 + c·dt) = v − v·c·dt/(1 + c·dt)
    const auto loss = [&](double damping) {
      return damping * context.dt / (1 + damping * context.dt);
    };
    apply_outside_impulse(
        context, body, -loss(traits.damping) * bodies.mass[body] * bodies.velocity(body),
        -loss(traits.spin_damping) * bodies.inertia[body] * bodies.spin[body], Account::drag);
  }
  for (const std::uint32_t slot : context.scene.census.springs) {
    const Joint& spring = context.joints[slot];
    if (spring.damping == 0) {
      continue;
    }
    // Implicit, J = −c·dt·u_after, so that no damping is strong enough to overshoot.
    const Jacobian axle = line_of(spring, bodies).axle;
    const double mobility = mobility_along(bodies, spring.a, spring.b, axle);
    const double grip = spring.damping * context.dt;
    Exchange exchange{spring.a, spring.b, spring.shift};
    exchange.add(axle, -grip * axle.rate(bodies.motion(spring.a), bodies.motion(spring.b)) /
                           (1 + grip * mobility));
    context.books.book_energy(Account::drag, apply_exchange(context, exchange));
  }
}

}  // namespace invar2d::detail
