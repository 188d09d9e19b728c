#include "world/validate.hpp"

#include "math/require.hpp"
#include "world/state_check.hpp"

namespace invar2d::detail {
namespace {

void require_invariant(bool holds, const char* problem) {
  require(holds, "an invariant of the engine is broken: ", problem);
}

void validate_census(const Engine& engine) {
  Census fresh = take_census(engine.setup, engine.state.bodies, *engine.state.catalog);
  require_invariant(engine.census.thinnest <= fresh.thinnest,
                    "a body is thinner than the thinnest");
  fresh.thinnest = engine.census.thinnest;
  fresh.thinnest_bodies = engine.census.thinnest_bodies;
  require_invariant(fresh == engine.census, "the census is wrong");
}

void validate_joints(const Engine& engine) {
  const State& state = engine.state;
  std::size_t ends = 0;
  std::size_t joints = 0;
  for (const Joint& joint : state.joints) {
    if (joint.alive == 0) {
      continue;
    }
    joints += is_idle(joint, state.bodies) ? 0 : 1;
    ends += joint.b == walls_slot ? 1 : 2;
    const Mechanism* of_a = engine.mechanisms.of(joint.a);
    const Mechanism* of_b = engine.mechanisms.of(joint.b);
    require_invariant((of_a != nullptr) == state.bodies.is_dynamic(joint.a) &&
                          (of_b != nullptr) == state.bodies.is_dynamic(joint.b) &&
                          (of_a == nullptr || of_b == nullptr || of_a == of_b),
                      "a joint's bodies are not in one mechanism");
  }
  for (std::uint32_t body = 0; body < state.bodies.count; ++body) {
    engine.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
      const Joint& joint = state.joints[slot];
      require_invariant(joint.alive != 0 && (joint.a == body || joint.b == body),
                        "a body lists a joint that does not hold it");
      --ends;
    });
  }
  for (const auto& mechanism : engine.mechanisms.all()) {
    joints -= mechanism->joints().size();
  }
  require_invariant(ends == 0 && joints == 0, "a joint is missing from the graph, or in it twice");
}

template <class Pair>
void validate_settled(const Engine& engine, const std::vector<Pair>& table) {
  const KeyRange keys = engine.sleep.unsettled().keys;
  for (const Pair& pair : table) {
    require_invariant((pair.key() >= keys.low && pair.key() <= keys.high) ||
                          (pair.gone == 0 && is_settled(engine.state.bodies, pair.a, pair.b)),
                      "a contact that is not settled would be passed over");
  }
}

}  // namespace

void validate(const Engine& engine) {
  check_state(engine.state);
  validate_census(engine);
  validate_joints(engine);
  validate_settled(engine, engine.state.touches);
  validate_settled(engine, engine.state.warm_starts);
}

}  // namespace invar2d::detail
