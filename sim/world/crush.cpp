#include "world/crush.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

/// As shares of a pair's thickness. No load sinks a body in as far as the first.
constexpr double crushing_depth = 0.25;
constexpr double free_depth = 0.02;

template <class Visit>
void for_each_solid_touch(Engine& engine, std::uint32_t body, const Visit& visit) {
  engine.touch_index.for_each(engine.state.touches, body, [&](const PairTouch& touch) {
    if (!is_sensed(engine.state.bodies, touch)) {
      visit(touch.a == body ? touch : flipped(touch),
            touch.depth / pair_thickness(engine.context().scene, touch.a, touch.part_a, touch.b,
                                         touch.part_b));
    }
  });
}

/// A body is crushed if something lies deep in it, and it cannot give way. What presses is a
/// kinematic body if it touches one, and else the deepest.
void look_at_crushable(Engine& engine, std::uint32_t body) {
  Bodies& bodies = engine.state.bodies;
  PairTouch deepest;
  double depth = 0;
  for_each_solid_touch(engine, body, [&](const PairTouch& touch, double share) {
    if (share > depth || (share == depth && bodies.is_older(touch.b, deepest.b))) {
      deepest = touch;
      depth = share;
    }
  });
  if (depth < free_depth) {
    bodies.unmark(body, status::crushed);
  }
  if (depth < crushing_depth || bodies.is(body, status::crushed)) {
    return;
  }
  bool trapped = engine.joint_graph.holds(body);
  PairTouch presser = deepest;
  for_each_solid_touch(engine, body, [&](const PairTouch& touch, double /*share*/) {
    trapped = trapped || dot(touch.normal, deepest.normal) < -0.1;
    if (bodies.has(touch.b, flag::kinematic) &&
        (!bodies.has(presser.b, flag::kinematic) || bodies.is_older(touch.b, presser.b))) {
      presser = touch;
    }
  });
  if (trapped) {
    bodies.mark(body, status::crushed);
    engine.journal.note(bodies, ContactEventType::crush, {presser});
  }
}

}  // namespace

void find_crushes(Engine& engine) {
  if (engine.census.crushable == 0) {
    return;
  }
  const Bodies& bodies = engine.state.bodies;
  std::vector<std::uint32_t>& crushable = engine.listed;
  crushable.clear();
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (bodies.has(body, flag::crushable) && bodies.is_dynamic(body)) {
      crushable.push_back(body);
    }
  }
  std::sort(crushable.begin(), crushable.end(),
            [&](std::uint32_t a, std::uint32_t b) { return bodies.is_older(a, b); });
  for (const std::uint32_t body : crushable) {
    look_at_crushable(engine, body);
  }
}

}  // namespace invar2d::detail
