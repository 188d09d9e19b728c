#pragma once

#include "support/worlds.hpp"

// What games build of bodies and joints.

namespace invar2d::test {

/// An open world with a floor whose top is y = 0, and no bounce.
inline World on_a_floor(WorldDef def = {.gravity = {0, -10}}, WorldOptions options = {}) {
  World world(rough(std::move(def)), std::move(options));
  world.spawn(fixed(box(400, 1, {0, -0.5})));
  return world;
}

inline JointDef hinge(BodyId a, const Vec2& anchor, std::optional<BodyId> b = {}) {
  return {.type = JointType::hinge, .a = a, .b = b, .anchor = anchor};
}

/// Planks of mass 1 in a row from `left`, which is pinned.
inline std::vector<BodyId> add_chain(World& world, int planks, double length, const Vec2& left) {
  std::vector<BodyId> chain;
  for (int k = 0; k < planks; ++k) {
    const Vec2 start = left + Vec2{k * length, 0};
    const BodyId plank = world.spawn(box(length, 0.1, start + Vec2{length / 2, 0}, {0, 0}, 1));
    world.add_joint(hinge(plank, start, k > 0 ? std::optional{chain.back()} : std::nullopt));
    chain.push_back(plank);
  }
  return chain;
}

/// Flat and taut.
inline std::vector<BodyId> add_bridge(World& world, int planks, double length, const Vec2& left) {
  std::vector<BodyId> bridge = add_chain(world, planks, length, left);
  world.add_joint(hinge(bridge.back(), left + Vec2{planks * length, 0}));
  return bridge;
}

/// Unit boxes on y = 0. The top one is the last.
inline std::vector<BodyId> add_pyramid(World& world, int base, double left = 0) {
  std::vector<BodyId> boxes;
  for (int row = 0; row < base; ++row) {
    for (int k = 0; k < base - row; ++k) {
      boxes.push_back(world.spawn(box(1, 1, {left + 0.5 * row + k, 0.5 + row})));
    }
  }
  return boxes;
}

/// Seven capsules, upright: a trunk, two legs of two bones, and two arms. `edit` may change a
/// hinge.
template <class Edit>
std::vector<BodyId> add_ragdoll(World& world, const Vec2& feet, const Vec2& velocity,
                                const Edit& edit) {
  struct Bone {
    std::size_t parent;
    Vec2 hinge;
    Vec2 end;
    double radius;
  };
  const std::vector<Bone> bones{
      {0, {0, 0.9}, {0, 1.5}, 0.1},         {0, {0, 0.9}, {0.1, 0.5}, 0.06},
      {1, {0.1, 0.5}, {0.05, 0.05}, 0.05},  {0, {0, 0.9}, {-0.1, 0.5}, 0.06},
      {3, {-0.1, 0.5}, {-0.2, 0.05}, 0.05}, {0, {0, 1.4}, {0.4, 1.1}, 0.04},
      {0, {0, 1.4}, {-0.3, 1}, 0.04}};
  const std::string group = "ragdoll" + std::to_string(world.dynamic_body_count());
  std::vector<BodyId> limbs;
  for (const Bone& bone : bones) {
    const Vec2 span = bone.end - bone.hinge;
    limbs.push_back(world.spawn({.shape = Shape::capsule(span.norm(), bone.radius),
                                 .position = feet + bone.hinge + span / 2,
                                 .angle = arctangent(span.y(), span.x()),
                                 .velocity = velocity,
                                 .group = group,
                                 .ignore = {group}}));
    if (limbs.size() > 1) {
      const bool is_a = limbs.size() % 2 == 0;
      JointDef joint = hinge(is_a ? limbs.back() : limbs[bone.parent], feet + bone.hinge,
                             is_a ? limbs[bone.parent] : limbs.back());
      joint.limits = {-0.5, 0.9};
      joint.motor = Motor{0, 0.02};
      edit(joint);
      world.add_joint(joint);
    }
  }
  return limbs;
}

inline std::vector<BodyId> add_ragdoll(World& world, const Vec2& feet,
                                       const Vec2& velocity = {0, 0}) {
  return add_ragdoll(world, feet, velocity, [](JointDef& /*joint*/) {});
}

/// A weight on a spring that needs 42 substeps.
inline BodyId add_stiff_spring(World& world, const Vec2& place) {
  const BodyId weight = world.spawn(disc(0.1, place, {0, 0}, 1));
  world.add_joint({.type = JointType::spring,
                   .a = weight,
                   .anchor_b = Vec2{place + Vec2{0, 1}},
                   .stiffness = 1e6});
  return weight;
}

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

/// The least and the greatest of `measure()` after each of so many steps.
template <class Measure>
Range range_over(World& world, int steps, const Measure& measure) {
  Range range;
  for (int step = 0; step < steps; ++step) {
    run(world, 1);
    const double value = measure();
    EXPECT_FALSE(std::isnan(value));
    range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

}  // namespace invar2d::test
