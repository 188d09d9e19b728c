#pragma once

#include <invar2d/world.hpp>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// Who a body of the last step's events is, even if it has gone since.
struct Identity {
  const std::string& name;
  const std::string& group;
  std::string_view part;  ///< the name of the part that is meant, if it has one

  [[nodiscard]] bool is(const std::string& name_or_group) const {
    return name == name_or_group || group == name_or_group ||
           (!part.empty() && part == name_or_group);
  }
};
[[nodiscard]] Identity identify(const World& world, BodyId body, PartIndex part = {});

/// Empty if it has none.
[[nodiscard]] std::string_view joint_name(const JointNames& names, JointId joint);
/// Whether `word` is the joint's name, or the name or the group of one of its bodies.
[[nodiscard]] bool is_break_of(const JointBreak& event, const std::string& word, const World& world,
                               const JointNames& names);

/// Whether `name` is `ancestor`, or one of its fragments.
[[nodiscard]] bool descends_from(std::string_view name, std::string_view ancestor);

}  // namespace invar2d::harness
