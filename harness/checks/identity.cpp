#include "checks/identity.hpp"

namespace invar2d::harness {

Identity identify(const World& world, BodyId body) {
  if (body != walls_id && body != tiles_id && !world.exists(body)) {
    for (const BodyEvent& event : world.events().bodies) {
      if (event.body == body) {
        return {event.name, event.group};
      }
    }
  }
  return {world.name(body), world.group(body)};
}

bool descends_from(std::string_view name, std::string_view ancestor) {
  return name.starts_with(ancestor) &&
         (name.size() == ancestor.size() || name[ancestor.size()] == '/');
}

}  // namespace invar2d::harness
