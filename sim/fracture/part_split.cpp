#include "fracture/part_split.hpp"

#include <algorithm>

#include "fracture/split_audit.hpp"
#include "geometry/compound.hpp"
#include "geometry/shape_access.hpp"
#include "math/exact.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {

/// Each moves as that part of the parent did, v + ω × r. It then gets the speed u = κ·r, which adds
/// Σ ½m·u² and nothing else. With that κ, the two outermost part at the rule's speed if they lie
/// opposite each other.
SplitPlan plan_parts(const Piece& parent, const SplitRule& rule, V2 gravity) {
  const double density = ShapeAccess::polygon(parent.shape)->density;
  const double whole = mass_of(parent.shape, density);
  const Rotation rotation = rotation_of(parent.angle);
  SplitPlan plan;
  std::vector<V2> arms;
  std::array<double, 2> longest{};
  for (const Part& part : parent.shape.parts()) {
    if (part.sensor) {
      continue;
    }
    const double mass = parent.mass * (mass_of(part, density) / whole);
    const V2 arm = arms.emplace_back(rotate(rotation, position_of(part)));
    plan.fragments.push_back({part.shape, mass, inertia_of(part.shape, mass), parent.position + arm,
                              parent.angle + part.angle, parent.velocity + parent.spin * perp(arm),
                              parent.spin, part.material});
    longest[1] = std::max(longest[1], std::min(longest[0], length(arm)));
    longest[0] = std::max(longest[0], length(arm));
  }

  // Parts about one centre have no way to part in, and their arms are rounding.
  const double span = longest[0] + longest[1];
  const double rate = span > 0x1p-20 * parent.shape.radius() ? rule.separation / span : 0;
  Wide energy;
  V2 impulses;
  for (std::size_t k = 0; k < arms.size(); ++k) {
    Piece& fragment = plan.fragments[k];
    const V2 kick = rate * arms[k];
    fragment.velocity += kick;
    energy += Wide{0.5 * fragment.mass * dot(kick, kick)};
    impulses += fragment.mass * V2{std::abs(kick.x), std::abs(kick.y)};
  }
  plan.booked.energy = energy.high;
  audit_split(parent, gravity, impulses, plan);
  return plan;
}

}  // namespace invar2d::detail
