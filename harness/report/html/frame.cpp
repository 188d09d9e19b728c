#include "report/html/frame.hpp"

namespace invar2d::harness {

std::vector<Outline> outlines_of(const Actor& actor, const Pose& pose) {
  if (actor.shape) {
    return outlines_of(*actor.shape, pose);
  }
  return {{.points = {pose.position}, .rounding = actor.radius}};
}

std::vector<SurfaceMark> marks_of(const Actor& actor) {
  constexpr std::size_t marks_on_a_side = 3;
  if (!actor.shape || actor.role.sensor) {
    return {};
  }
  return surface_marks(*actor.shape, actor.role.one_way, actor.role.surface_velocity,
                       marks_on_a_side);
}

}  // namespace invar2d::harness
