#include "report/html/role.hpp"

#include <fmt/format.h>

namespace invar2d::harness {

Role role_of(const BodyDef& def) {
  return {def.type,           def.group,    def.sensor,
          def.fixed_rotation, def.one_way,  def.surface_velocity,
          def.gravity_scale,  def.material, def.ignore};
}

std::vector<Readout> role_readouts(const Role& role) {
  std::vector<Readout> readouts;
  const auto add_vector = [&](const char* name, const Vec2& vector) {
    if (vector != Vec2(0, 0)) {
      readouts.push_back({name, fmt::format("{}, {}", vector.x(), vector.y())});
    }
  };
  const auto add_number = [&](const char* name, const std::optional<double>& number) {
    if (number) {
      readouts.push_back({name, fmt::format("{}", *number)});
    }
  };
  if (role.fixed_rotation) {
    readouts.push_back({"rotation", "fixed"});
  }
  add_vector("one way", role.one_way);
  add_vector("surface velocity", role.surface_velocity);
  if (role.gravity_scale != 1) {
    add_number("gravity scale", role.gravity_scale);
  }
  add_number("friction", role.material.friction);
  add_number("restitution", role.material.restitution);
  add_number("rolling resistance", role.material.rolling_resistance);
  std::string ignored;
  for (const std::string& group : role.ignore) {
    ignored += (ignored.empty() ? "" : ", ") + group;
  }
  if (!ignored.empty()) {
    readouts.push_back({"ignores", ignored});
  }
  return readouts;
}

}  // namespace invar2d::harness
