#include "laws/deeds.hpp"

#include "laws/measures.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {
namespace {

V2 as_v2(const Vec2& vector) { return {vector.x(), vector.y()}; }

/// Each error counts in the sizes of the terms that went into it. `reach` is that of a lever's.
void hold_to(Inquiry& inquiry, std::uint32_t body, const Condition& before,
             const Condition& expected, double reach) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Condition found = condition_of(inquiry.subject, body);
  const auto hold = [&](Clause clause, double error, double terms) {
    inquiry.findings.note(clause, error / (terms + error) - 1e-12, {body, nobody, error});
  };
  const auto hold_wrench = [&](const Wrench& is, const Wrench& was, const Wrench& due) {
    const double forces = size_of(was.force) + size_of(due.force);
    hold(Clause::force_not_given, size_of(is.force - due.force), forces);
    hold(Clause::force_not_given, std::abs(is.torque - due.torque),
         std::abs(was.torque) + std::abs(due.torque) + reach * forces);
  };
  hold_wrench(found.lasting, before.lasting, expected.lasting);
  hold_wrench(found.next, before.next, expected.next);

  const Moment& due = expected.moment;
  const Motion off = found.moment.motion - due.motion;
  const double speeds = size_of(before.moment.motion.velocity) + size_of(due.motion.velocity);
  const double leverage =
      bodies.is_dynamic(body) ? reach * bodies.mass[body] / bodies.inertia[body] : 0;
  hold(Clause::motion_not_given, size_of(off.velocity), speeds);
  hold(Clause::motion_not_given, std::abs(off.spin),
       std::abs(before.moment.motion.spin) + std::abs(due.motion.spin) + leverage * speeds);
  hold(Clause::pose_not_given,
       size_of(inquiry.subject.short_way(found.moment.position - due.position)),
       size_of(due.position) + bodies.radius[body]);
  hold(Clause::pose_not_given, std::abs(found.moment.angle - due.angle), std::abs(due.angle) + 1);
}

}  // namespace

Condition condition_of(const Subject& subject, std::uint32_t body) {
  const Bodies& bodies = subject.bodies;
  const AppliedForce* found = find_force(bodies, subject.forces, body);
  const AppliedForce applied = found != nullptr ? *found : AppliedForce{};
  return {{bodies.position(body), bodies.angle[body], bodies.motion(body)},
          applied.lasting,
          applied.next,
          bodies.mass[body]};
}

void check_deed(Inquiry& inquiry, std::uint32_t body, const Condition& before, const Deed& deed) {
  const Subject& subject = inquiry.subject;
  const Bodies& bodies = subject.bodies;
  const V2 centre = before.moment.position;
  const V2 arm = subject.short_way(deed.point.value_or(centre) - centre);
  // Halfway round a torus, two images of the point are equally near.
  if (subject.wraps() && std::max(std::abs(arm.x) / subject.size().x,
                                  std::abs(arm.y) / subject.size().y) > 0.5 - 1e-9) {
    return;
  }
  Condition expected = before;
  Motion& motion = expected.moment.motion;
  if (bodies.is_dynamic(body)) {
    const Wrench& blow = deed.impulse;
    motion = {deed.velocity_factor * motion.velocity + blow.force / before.mass,
              deed.spin_factor * motion.spin +
                  (blow.torque + cross(arm, blow.force)) / bodies.inertia[body]};
    expected.lasting = deed.lasting.value_or(before.lasting);
    expected.next.force += deed.next.force;
    expected.next.torque += deed.next.torque + cross(arm, deed.next.force);
  }
  if (deed.motion && bodies.has(body, flag::moves)) {
    motion = *deed.motion;
  }
  motion.spin = subject.catalog->traits(body).fixed_rotation ? 0 : motion.spin;
  if (deed.pose) {
    expected.moment = {as_v2(deed.pose->position), deed.pose->angle, motion};
  }
  const double reach =
      deed.point ? size_of(arm) + 1e-3 * (size_of(centre) + size_of(*deed.point)) : 0;
  hold_to(inquiry, body, before, expected, reach);
}

void check_spawn(Inquiry& inquiry, std::uint32_t body, const BodyDef& def, const Wrench& next) {
  const Bodies& bodies = inquiry.subject.bodies;
  const bool is_as_asked = bodies.is_dynamic(body) == (def.type == BodyType::dynamic) &&
                           bodies.has(body, flag::kinematic) == (def.type == BodyType::kinematic) &&
                           bodies.has(body, flag::sensor) == def.sensor &&
                           bodies.uses(body, feature::fixed_rotation) == def.fixed_rotation;
  inquiry.findings.note(Clause::kind_not_given, is_as_asked ? 0 : 1, {body});
  Condition expected{{as_v2(def.position), def.angle, {}}, {}, next};
  if (def.type != BodyType::fixed) {
    expected.moment.motion = {as_v2(def.velocity), def.spin};
  }
  if (def.type == BodyType::dynamic) {
    expected.lasting = {as_v2(def.force), def.torque};
    const double scale = bodies.gravity_scale[body];
    inquiry.findings.note(Clause::force_not_given, scale == def.gravity_scale ? 0 : 1,
                          {body, nobody, std::abs(scale - def.gravity_scale)});
  }
  hold_to(inquiry, body, {}, expected, 0);
}

void check_fragments(Inquiry& inquiry, std::span<const BodyId> fragments, const Condition& parent,
                     const std::optional<Line>& cut) {
  const Subject& subject = inquiry.subject;
  for (const BodyId fragment : fragments) {
    const std::uint32_t body = fragment.index;
    Condition expected = condition_of(subject, body);
    const double share = parent.mass > 0 ? expected.mass / parent.mass : 0;
    expected.lasting = {share * parent.lasting.force, share * parent.lasting.torque};
    expected.next = {share * parent.next.force, share * parent.next.torque};
    hold_to(inquiry, body, {}, expected, 0);
    if (!cut) {
      continue;
    }
    const Frame frame{subject.short_way(expected.moment.position - parent.moment.position),
                      rotation_of(expected.moment.angle)};
    const V2 through = subject.short_way(as_v2(cut->point) - parent.moment.position);
    const V2 along = as_v2(cut->direction) / size_of(as_v2(cut->direction));
    double left = 0;
    double right = 0;
    for (const V2 corner : ShapeAccess::polygon(subject.catalog->entries[body].shape)->outline) {
      const double height = cross(along, to_world(frame, corner) - through) / length(along);
      left = std::max(left, height);
      right = std::max(right, -height);
    }
    const double across = std::min(left, right);
    const double size = size_of(frame.origin) + subject.bodies.radius[body];
    const double blur =
        blur_of(size + size_of(as_v2(cut->point)) + size_of(parent.moment.position));
    inquiry.findings.note(Clause::wrong_cut, (across - blur) / size, {body, nobody, across});
  }
}

void check_freed_parts(Inquiry& inquiry, std::span<const BodyId> fragments, const Moment& parent,
                       const Shape& whole) {
  const Subject& subject = inquiry.subject;
  const Rotation turn = rotation_of(parent.angle);
  auto fragment = fragments.begin();
  for (const Part& part : whole.parts()) {
    if (part.sensor || fragment == fragments.end()) {
      continue;
    }
    const std::uint32_t body = (fragment++)->index;
    const V2 moved = subject.short_way(subject.bodies.position(body) - parent.position -
                                       rotate(turn, frame_of_part(part).origin));
    const double turned = subject.bodies.angle[body] - parent.angle - part.angle;
    const double off = size_of(moved) + std::abs(turned) * part.shape.radius();
    const double blur =
        blur_of(size_of(parent.position) +
                (1 + std::abs(parent.angle) + std::abs(part.angle)) * whole.radius());
    inquiry.findings.note(Clause::wrong_part, (off - blur) / whole.radius(), {body, nobody, off});
  }
}

}  // namespace invar2d::detail::laws
