#pragma once

#include <invar2d/world.hpp>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// Who a body of the last step's events is, even if it has gone since.
struct Identity {
  const std::string& name;
  const std::string& group;

  [[nodiscard]] bool is(const std::string& name_or_group) const {
    return name == name_or_group || group == name_or_group;
  }
};
[[nodiscard]] Identity identify(const World& world, BodyId body);

/// Whether `name` is `ancestor`, or one of its fragments.
[[nodiscard]] bool descends_from(std::string_view name, std::string_view ancestor);

}  // namespace invar2d::harness
