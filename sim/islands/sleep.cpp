#include "islands/sleep.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/booking.hpp"
#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

constexpr double seconds_to_sleep = 0.5;

/// A motor that has not stalled is at work, however slowly it turns.
bool is_driven(const Bodies& bodies, const Joint& joint) {
  if (joint.motorised == 0 || joint.motor_speed == 0) {
    return false;
  }
  const JointPose pose = pose_of(joint, bodies);
  const JointRows::Coordinate driven =
      kind_of(joint.type()).motor == Drive::travel ? travel_of(pose) : turn_of(pose);
  return std::abs(driven.jacobian.rate(bodies.motion(joint.a), bodies.motion(joint.b))) >
         0.5 * std::abs(joint.motor_speed);
}

/// In the time T that it must rest, a body at rest goes under 2.5% of its thickness. Its speed is
/// also under 0.5% of what its weight, or a force on it, would give it in T, so that each is
/// balanced to 1%: the top of a slow swing is no rest. A spring's force fades with its motion,
/// which needs a floor. A body that coasts goes on for v/c under the damping c, and that too must
/// be under 2.5%.
bool is_at_rest(const Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  const auto size = [&](const Motion& motion) {
    return length(motion.velocity) + std::abs(motion.spin) * bodies.radius[body];
  };
  const double crawl = bodies.thickness[body] / seconds_to_sleep;
  const double weight = length(context.gravity_on(body));
  const double force = size(context.applied_acceleration(body));
  const double pull = weight > 0 && force > 0 ? std::min(weight, force) : weight + force;
  bool sprung = false;
  bool driven = false;
  context.scene.joint_graph.for_each_joint(body, [&](std::uint32_t joint) {
    sprung = sprung || context.joints[joint].has_spring() || !context.joints[joint].is_rigid();
    driven = driven || is_driven(bodies, context.joints[joint]);
  });
  const Motion motion = bodies.motion(body);
  const double floor = 1e-4 * crawl;
  if (driven || !(size(motion) < 0.025 * crawl)) {
    return false;
  }
  if (pull > 0 || sprung) {
    return size(motion) < (pull > 0 ? 0.005 * pull * seconds_to_sleep : floor);
  }
  const Traits& traits = context.scene.catalog.traits(body);
  const auto stops_soon = [&](double speed, double damping) {
    return speed < std::max(floor, 0.025 * bodies.thickness[body] * damping);
  };
  return stops_soon(length(motion.velocity), traits.damping) &&
         stops_soon(std::abs(motion.spin) * bodies.radius[body], traits.spin_damping);
}

/// A belt moves, however slowly, though its body does not.
bool is_on_a_belt(const Bodies& bodies, const PairTouch& touch) {
  return bodies.either_uses(touch.a, touch.b, feature::conveyor);
}

bool has_rested(const Context& context, std::uint32_t body) {
  return context.bodies.steps_at_rest[body] * context.dt >= (1 - 1e-9) * seconds_to_sleep;
}

}  // namespace

template <class Visit>
void Sleep::wake(std::uint32_t body, const Visit& visit) {
  while (bodies_.is(body, status::asleep)) {
    bodies_.unmark(body, status::asleep);
    --census_.asleep;
    unsettled_ = {};
    neighbours_.unshelve();
    visit(body);
    graph_.for_each_joint(body, [&](std::uint32_t joint) {
      joints_[joint].impulse = {};
      joints_[joint].angular_impulse = 0;
    });
    body = std::exchange(bodies_.next_sleeper[body], 0);
  }
}

void Sleep::disturb(std::uint32_t body) {
  bodies_.steps_at_rest[body] = 0;
  wake(body, [&](std::uint32_t each) { bodies_.steps_at_rest[each] = 0; });
}

void Sleep::disturb_in_flight(std::uint32_t body) {
  wake(body, [&](std::uint32_t each) {
    bodies_.steps_at_rest[each] = 0;
    woke_late_.push_back(each);
    bodies_.mark(each, status::woke_late);
  });
}

void Sleep::rouse(std::uint32_t body) {
  wake(body, [](std::uint32_t /*each*/) {});
}

void Sleep::note_contacts_found() {
  for (const std::uint32_t body : woke_late_) {
    bodies_.unmark(body, status::woke_late);
  }
  woke_late_.clear();
}

bool Sleep::has_sleeper(const Contact& contact) const {
  return !contact.sensor &&
         (bodies_.is(contact.a, status::asleep) || bodies_.is(contact.b, status::asleep));
}

bool Sleep::is_disturbing(const Contact& contact, double dt) const {
  return has_sleeper(contact) &&
         (contact.touching ||
          closes_within(contact, bodies_.motion(contact.a), bodies_.motion(contact.b), dt));
}

bool Sleep::is_active(std::uint32_t body) const {
  return bodies_.is_dynamic(body) ? !bodies_.is(body, status::asleep | status::woke_late)
                                  : bodies_.motion(body) != Motion{};
}

bool Sleep::is_dormant(std::uint32_t a, std::uint32_t b) const {
  return (bodies_.is_dynamic(a) || bodies_.is_dynamic(b)) && !is_active(a) && !is_active(b);
}

/// The walls' slot stands for all that must stay awake.
void Sleep::connect(const Context& context, std::span<const PairTouch> touches) {
  const auto link = [&](std::uint32_t body, std::uint32_t other) {
    if (bodies_.is_dynamic(other)) {
      sets_.unite(body, other);
    } else if (is_active(other)) {
      sets_.unite(walls_slot, body);
    }
  };
  sets_.clear(bodies_.count);
  for (std::uint32_t body = first_body_slot; body < bodies_.count; ++body) {
    if (bodies_.is_dynamic(body) && !bodies_.is(body, status::asleep)) {
      sets_.unite(has_rested(context, body) ? body : walls_slot, body);
      graph_.for_each_joint(
          body, [&](std::uint32_t joint) { link(body, joints_[joint].other_than(body)); });
    }
  }
  for (const PairTouch& touch : touches) {
    if (sets_.contains(touch.a) && !is_sensed(bodies_, touch) &&
        !bodies_.is(touch.b, status::asleep)) {
      link(touch.a, touch.b);
      if (is_on_a_belt(bodies_, touch)) {
        sets_.unite(walls_slot, touch.a);
      }
    }
  }
}

void Sleep::put_to_sleep(Context& context, const std::vector<PairTouch>& touches) {
  if (census_.asleep > 0) {
    neighbours_.shelve_settled();
  }
  bool some_have_rested = false;
  for (std::uint32_t body = first_body_slot; body < bodies_.count; ++body) {
    if (bodies_.is(body, status::asleep) || !bodies_.is_dynamic(body)) {
      continue;
    }
    std::uint32_t& steps = bodies_.steps_at_rest[body];
    steps = !is_at_rest(context, body) ? 0 : steps + (has_rested(context, body) ? 0 : 1);
    some_have_rested = some_have_rested || has_rested(context, body);
  }
  if (!some_have_rested) {
    return;
  }
  connect(context, unsettled_.keys.part_of(touches));
  const std::uint32_t restless = sets_.root(walls_slot);
  for (const std::uint32_t body : sets_.members()) {
    const std::uint32_t root = sets_.root(body);
    if (root == restless) {
      continue;
    }
    apply_outside_impulse(context, body, -bodies_.mass[body] * bodies_.velocity(body),
                          -bodies_.inertia[body] * bodies_.spin[body], Account::sleep);
    bodies_.set_motion(body, {});
    bodies_.mark(body, status::asleep);
    ++census_.asleep;
    std::uint32_t& after_root = bodies_.next_sleeper[root];
    after_root = after_root != 0 ? after_root : root;
    if (body != root) {
      bodies_.next_sleeper[body] = std::exchange(after_root, body);
    }
  }
}

}  // namespace invar2d::detail
