#pragma once

#include <invar2d/body.hpp>
#include <string>
#include <vector>

namespace invar2d::harness {

struct Readout {
  std::string name;
  std::string value;
};

/// How a body takes part in its world. A run may change that.
struct Role {
  BodyType type = BodyType::dynamic;
  std::string group;
  bool sensor = false;
  bool fixed_rotation = false;
  Vec2 one_way{0, 0};
  Vec2 surface_velocity{0, 0};
  double gravity_scale = 1;
  Material material;
  std::vector<std::string> ignore;

  bool operator==(const Role&) const = default;
};

[[nodiscard]] Role role_of(const BodyDef& def);

/// What is not as by default, for the inspector. That has the type, group and sensor elsewhere.
[[nodiscard]] std::vector<Readout> role_readouts(const Role& role);

}  // namespace invar2d::harness
