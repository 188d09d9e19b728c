#include "checks/identity.hpp"

namespace invar2d::harness {

Identity identify(const World& world, BodyId body, PartIndex part) {
  const auto part_name = [&](const Shape& shape) {
    return part && *part < shape.parts().size() ? std::string_view(shape.parts()[*part].name) : "";
  };
  const bool has_shape = body != walls_id && body != tiles_id;
  if (has_shape && !world.exists(body)) {
    for (const BodyEvent& event : world.events().bodies) {
      if (event.body == body) {
        return {event.name, event.group, part_name(event.shape)};
      }
    }
  }
  return {world.name(body), world.group(body),
          part && has_shape ? part_name(world.shape(body)) : ""};
}

std::string_view joint_name(const JointNames& names, JointId joint) {
  for (const auto& [name, named] : names) {
    if (named == joint) {
      return name;
    }
  }
  return "";
}

bool is_break_of(const JointBreak& event, const std::string& word, const World& world,
                 const JointNames& names) {
  const std::string_view name = joint_name(names, event.joint);
  return (!name.empty() && is_numbered_copy(name, word)) || identify(world, event.a).is(word) ||
         (event.b && identify(world, *event.b).is(word));
}

bool descends_from(std::string_view name, std::string_view ancestor) {
  return name.starts_with(ancestor) &&
         (name.size() == ancestor.size() || name[ancestor.size()] == '/');
}

}  // namespace invar2d::harness
