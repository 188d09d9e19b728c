#include "laws/subject.hpp"

#include <algorithm>

namespace invar2d::detail::laws {

bool are_solid(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  const Bodies& bodies = subject.bodies;
  if (!bodies.has(a, flag::alive) || !bodies.has(b, flag::alive) || bodies.has(a, flag::sensor) ||
      bodies.has(b, flag::sensor) || !(bodies.is_dynamic(a) || bodies.is_dynamic(b))) {
    return false;
  }
  const Traits& of_a = subject.catalog->traits(a);
  const Traits& of_b = subject.catalog->traits(b);
  bool solid = std::ranges::count(of_a.ignore, of_b.group) == 0 &&
               std::ranges::count(of_b.ignore, of_a.group) == 0;
  // The walls' slot also stands for the world, to which a joint does not make a body a ghost.
  if (std::min(a, b) >= first_body_slot) {
    const std::uint32_t dynamic = bodies.is_dynamic(a) ? a : b;
    subject.joint_graph.for_each_joint(dynamic, [&](std::uint32_t joint) {
      solid = solid && subject.joints[joint].other_than(dynamic) != (dynamic == a ? b : a);
    });
  }
  return solid;
}

Surface declared_surface(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  const Traits& of_a = subject.catalog->traits(a);
  const Traits& of_b = subject.catalog->traits(b);
  std::optional<double> restitution;
  std::optional<double> friction;
  for (const PairMaterial& pair : subject.def.pairs) {
    if ((pair.groups[0] == of_a.group && pair.groups[1] == of_b.group) ||
        (pair.groups[1] == of_a.group && pair.groups[0] == of_b.group)) {
      restitution = restitution ? restitution : pair.restitution;
      friction = friction ? friction : pair.friction;
    }
  }
  const Material& p = of_a.material;
  const Material& q = of_b.material;
  // An empty optional is less than any value.
  restitution = restitution ? restitution : std::max(p.restitution, q.restitution);
  if (!friction) {
    friction = p.friction && q.friction ? std::sqrt(*p.friction) * std::sqrt(*q.friction)
                                        : std::max(p.friction, q.friction);
  }
  return {restitution.value_or(subject.def.restitution), friction.value_or(subject.def.friction)};
}

const PairTouch* touch_between(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  const std::uint64_t key = ordered_key(subject.bodies, a, b);
  const auto found = std::ranges::lower_bound(subject.touches, key, {}, &PairTouch::key);
  return found != subject.touches.end() && found->key() == key ? &*found : nullptr;
}

}  // namespace invar2d::detail::laws
