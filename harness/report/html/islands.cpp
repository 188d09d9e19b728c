#include "report/html/islands.hpp"

#include <algorithm>

namespace invar2d::harness {

std::vector<std::uint32_t> island_labels(const World& world, std::span<const Touch> touches) {
  const std::vector<BodyId> bodies = world.bodies();
  std::vector<std::uint32_t> parents(bodies.empty() ? 0 : bodies.back().index + 1);
  const auto root_of = [&](std::uint32_t index) {
    parents[index] = parents[index] == 0 ? index : parents[index];
    while (parents[index] != index) {
      index = parents[index] = parents[parents[index]];
    }
    return index;
  };
  const auto connects = [&](BodyId body) {
    return body != walls_id && body != tiles_id && world.state(body).type == BodyType::dynamic;
  };
  const auto connect = [&](BodyId a, BodyId b) {
    if (connects(a) && connects(b)) {
      const std::uint32_t root_a = root_of(a.index);
      const std::uint32_t root_b = root_of(b.index);
      parents[std::max(root_a, root_b)] = std::min(root_a, root_b);
    }
  };
  for (const Touch& touch : touches) {
    if (!touch.sensor) {
      connect(touch.a, touch.b);
    }
  }
  for (const JointId joint : world.joints()) {
    if (const JointState state = world.state(joint); state.b) {
      connect(state.a, *state.b);
    }
  }
  // A parent has the lower index, and so its label already.
  for (std::uint32_t& parent : parents) {
    parent = parents[parent];
  }
  return parents;
}

}  // namespace invar2d::harness
