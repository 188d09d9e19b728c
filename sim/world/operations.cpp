#include <limits>

#include "contacts/impact_law.hpp"
#include "dynamics/booking.hpp"
#include "math/convert.hpp"
#include "math/require.hpp"
#include "world/lifetime.hpp"

// What a game's rules can do to a body.

namespace invar2d {
namespace detail {
namespace {

/// From a body's centroid to the nearest image of a point.
V2 arm_to(const Engine& engine, std::uint32_t body, V2 point) {
  const V2 arm = point - engine.state.bodies.position(body);
  return arm + nearest_shift(engine.setup, arm);
}

std::optional<V2> given_point(const std::optional<Vec2>& point) {
  return point ? std::optional{plain(*point)} : std::nullopt;
}

void push_body(Engine& engine, std::uint32_t body, V2 impulse, double torque, Account account) {
  if (engine.state.bodies.is_dynamic(body) && (impulse != V2{} || torque != 0)) {
    Context context = engine.context();
    apply_outside_impulse(context, body, impulse, torque, account);
    engine.jolt(body);
  }
}

/// Books the impulse that gives a body this motion, and gives it exactly that.
void change_motion(Engine& engine, std::uint32_t body, const Motion& motion, Account account) {
  Bodies& bodies = engine.state.bodies;
  push_body(engine, body, bodies.mass[body] * (motion.velocity - bodies.velocity(body)),
            bodies.inertia[body] * (motion.spin - bodies.spin[body]), account);
  if (bodies.motion(body) != motion) {
    engine.jolt(body);
  }

  bodies.set_motion(body, motion);
}

/// Null if there is nothing to change.
AppliedForce* force_on(Engine& engine, std::uint32_t body, const Wrench& wrench) {
  Bodies& bodies = engine.state.bodies;
  return body >= first_body_slot && (wrench != Wrench{} || bodies.force_entry[body] != 0)
             ? &edit_force(bodies, engine.state.forces, body)
             : nullptr;
}

void add_force(Engine& engine, std::uint32_t body, const Wrench& wrench) {
  if (AppliedForce* applied =
          engine.state.bodies.is_dynamic(body) ? force_on(engine, body, wrench) : nullptr) {
    applied->next = {applied->next.force + wrench.force, applied->next.torque + wrench.torque};
  }
}

/// On a torus, a body that is put across a seam has gone the short way, and its joints go on
/// holding the images that they did. After a longer jump they hold the one that suits their length
/// best.
void carry_joints(Engine& engine, std::uint32_t body, V2 jump) {
  const Setup& setup = engine.setup;
  const V2 laps = nearest_shift(setup, jump);
  const V2 way = jump + laps;
  const bool far = std::abs(way.x) > 0.25 * setup.size.x || std::abs(way.y) > 0.25 * setup.size.y;
  engine.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
    Joint& joint = engine.state.joints[slot];
    joint.shift += body == joint.a ? -laps : laps;
    const V2 gap = anchors_of(joint, engine.state.bodies).gap;
    const V2 nearer = nearest_shift(setup, gap);
    const auto misfit = [&](V2 between) { return std::abs(length(between) - joint.length); };
    if (far && misfit(gap + nearer) < misfit(gap)) {
      joint.shift += nearer;
    }
  });
}

}  // namespace
}  // namespace detail

void World::apply_impulse(BodyId body, const Vec2& impulse, const std::optional<Vec2>& point,
                          Account account) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(plain(impulse), "the impulse");
  require_finite(point ? plain(*point) : V2{}, "the point");
  const V2 arm = point ? arm_to(*engine_, slot, plain(*point)) : V2{};
  const Deliberate deliberate(*engine_, slot,
                              laws::Deed{.impulse = {plain(impulse)}, .point = given_point(point)});
  push_body(*engine_, slot, plain(impulse), cross(arm, plain(impulse)), account);
}

void World::apply_angular_impulse(BodyId body, double impulse, Account account) {
  using namespace detail;
  const FloatMode mode;
  require_finite(impulse, "the impulse");
  const std::uint32_t slot = engine_->slot(body);
  const Deliberate deliberate(*engine_, slot, laws::Deed{.impulse = {{}, impulse}});
  push_body(*engine_, slot, {}, impulse, account);
}

void World::set_force(BodyId body, const Vec2& force, double torque) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(plain(force), "the force");
  require_finite(torque, "the torque");
  const Deliberate deliberate(*engine_, slot, laws::Deed{.lasting = Wrench{plain(force), torque}});
  if (AppliedForce* applied = force_on(*engine_, slot, {plain(force), torque})) {
    applied->lasting = {plain(force), torque};
  }
}

void World::apply_force(BodyId body, const Vec2& force, const std::optional<Vec2>& point) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(plain(force), "the force");
  require_finite(point ? plain(*point) : V2{}, "the point");
  const V2 arm = point ? arm_to(*engine_, slot, plain(*point)) : V2{};
  const double torque = cross(arm, plain(force));
  require_finite(torque, "the torque");
  const Deliberate deliberate(*engine_, slot,
                              laws::Deed{.next = {plain(force)}, .point = given_point(point)});
  add_force(*engine_, slot, {plain(force), torque});
}

void World::apply_torque(BodyId body, double torque) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(torque, "the torque");
  const Deliberate deliberate(*engine_, slot, laws::Deed{.next = {{}, torque}});
  add_force(*engine_, slot, {{}, torque});
}

void World::damp(BodyId body, double velocity_factor, double spin_factor, Account account) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(V2{velocity_factor, spin_factor}, "a damping factor");
  const Deliberate deliberate(
      *engine_, slot, laws::Deed{.velocity_factor = velocity_factor, .spin_factor = spin_factor});
  const Bodies& bodies = engine_->state.bodies;
  if (bodies.is_dynamic(slot)) {
    change_motion(*engine_, slot,
                  {velocity_factor * bodies.velocity(slot), spin_factor * bodies.spin[slot]},
                  account);
  }
}

void World::set_velocity(BodyId body, const Vec2& velocity, double spin, Account account) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  require_finite(plain(velocity), "velocity");
  require_finite(spin, "spin");
  const Deliberate deliberate(*engine_, slot, laws::Deed{.motion = Motion{plain(velocity), spin}});
  if (engine_->state.bodies.has(slot, flag::moves)) {
    const bool locked = engine_->state.bodies.uses(slot, feature::fixed_rotation);
    change_motion(*engine_, slot, {plain(velocity), locked ? 0 : spin}, account);
  }
}

void World::move(BodyId body, const Pose& pose, Account account) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  Bodies& bodies = engine.state.bodies;
  const std::uint32_t slot = engine.slot(body);
  require_finite(plain(pose.position), "position");
  require_finite(pose.angle, "angle");
  const Deliberate deliberate(engine, slot, laws::Deed{.pose = pose});
  Context context = engine.context();
  const V2 jump = plain(pose.position) - bodies.position(slot);
  book_displacement(context, slot, jump, account);
  context.books.book_energy(account, -stored_share(engine, slot));
  bodies.set_position(slot, plain(pose.position));
  bodies.angle[slot] = pose.angle;
  if (engine.setup.wraps) {
    carry_joints(engine, slot, jump);
  }
  context.books.book_energy(account, stored_share(engine, slot));
  engine.stored_energy.reset();
  engine.jolt(slot);
  if (bodies.has(slot, flag::moves)) {
    engine.neighbours.note_move(slot);
  } else {
    engine.neighbours.insert(context.scene, slot);
  }
  engine.disturb_overlapped(slot);
  if (engine.inspector) {
    engine.inspector->note_placed(slot);
  }
}

double World::bounce(BodyId a, BodyId b, const Vec2& normal, double restitution,
                     const std::optional<Vec2>& point) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  const Bodies& bodies = engine.state.bodies;
  Exchange exchange{engine.slot(a), engine.any_slot(b)};
  require(a != b, "a body cannot bounce off itself");
  require_direction(plain(normal), "the normal");
  require_not_negative(restitution, "restitution");
  require_finite(point ? plain(*point) : V2{}, "the point");

  const V2 direction = unit(plain(normal));
  const V2 apart = bodies.position(exchange.b) - bodies.position(exchange.a);
  exchange.shift = nearest_shift(engine.setup, apart);
  const V2 arm_a = point ? arm_to(engine, exchange.a, plain(*point)) : V2{};
  // A normal through a centroid, but for rounding, sets nothing spinning.
  const auto lever = [&](V2 arm) {
    const double exact = cross(arm, direction);
    return std::abs(exact) > 4 * std::numeric_limits<double>::epsilon() * terms_of(arm) ? exact : 0;
  };
  const Jacobian along{direction, lever(arm_a), lever(arm_a - (apart + exchange.shift))};
  const double approach = -along.rate(bodies.motion(exchange.a), bodies.motion(exchange.b));
  const double mobility = mobility_along(bodies, exchange.a, exchange.b, along);
  if (!(approach > 0 && mobility > 0)) {
    return 0;
  }
  const ImpactResult impact = smooth_impact(mobility, approach, restitution);
  exchange.add(along, impact.impulse.normal);
  Context context = engine.context();
  const Deliberate on_a(engine, exchange.a);
  const Deliberate on_b(engine, exchange.b);
  apply_exchange(context, exchange);
  context.books.book_energy(restitution > 1 ? Account::input : Account::restitution,
                            impact.normal_energy);
  ++context.counters.impacts;
  engine.journal.note(bodies, ContactEventType::impact,
                      {{exchange.a, exchange.b, bodies.position(exchange.a) + arm_a, direction, 0},
                       impact.impulse.normal,
                       approach});
  engine.jolt(exchange.a);
  if (bodies.is_dynamic(exchange.b)) {
    engine.jolt(exchange.b);
  }
  return impact.impulse.normal;
}

void World::tamper(BodyId body, const Tampering& tampering) {
  using namespace detail;
  const FloatMode mode;
  const std::uint32_t slot = engine_->slot(body);
  Bodies& bodies = engine_->state.bodies;
  require(bodies.is_dynamic(slot), "only a dynamic body is on the books, and can be tampered with");
  require_positive(bodies.mass[slot] + tampering.mass, "the mass after tampering");
  require_finite(plain(tampering.position), "position");
  require_finite(tampering.angle, "angle");
  if (plain(tampering.position) != V2{} || tampering.angle != 0) {
    bodies.set_position(slot, bodies.position(slot) + plain(tampering.position));
    bodies.angle[slot] += tampering.angle;
    engine_->neighbours.note_move(slot);
  }
  bodies.set_motion(slot, {bodies.velocity(slot) + plain(tampering.velocity),
                           bodies.spin[slot] + tampering.spin});
  bodies.mass[slot] += tampering.mass;
  engine_->stored_energy.reset();
  engine_->mechanisms.note_change(slot);
  engine_->sleep.disturb(slot);
}

}  // namespace invar2d
