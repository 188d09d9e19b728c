#include <invar2d/error.hpp>
#include <invar2d/interpolation.hpp>
#include <numbers>

#include "math/float_mode.hpp"

namespace invar2d {
namespace {

double between_on_ring(double before, double after, double fraction, double period) {
  const double place =
      std::fmod(before + fraction * std::remainder(after - before, period), period);
  // A tiny negative place rounds up to the period itself.
  return place >= 0 ? place : std::fmod(place + period, period);
}

/// The shifts by whole periods that bring a part of place ± radius into view.
std::vector<double> shifts_into_view(double place, double radius, double period) {
  const double first = std::floor((-radius - place) / period) + 1;
  const double count = std::ceil((period + radius - place) / period) - first;
  if (!(count <= 1000)) {
    throw Error("mirror images need a finite pose, and a radius under 500 times the world's size");
  }
  std::vector<double> shifts;
  shifts.reserve(count > 0 ? static_cast<std::size_t>(count) : 0);
  for (int k = 0; k < count; ++k) {
    shifts.push_back((first + k) * period);
  }
  return shifts;
}

}  // namespace

Pose interpolated(const WorldDef& world, const Pose& before, const Pose& after, double fraction) {
  const detail::FloatMode mode;
  Pose pose;
  for (const int axis : {0, 1}) {
    const double from = before.position[axis];
    const double to = after.position[axis];
    pose.position[axis] = world.boundary == Boundary::wrap
                              ? between_on_ring(from, to, fraction, world.size[axis])
                              : from + fraction * (to - from);
  }
  pose.angle =
      before.angle + fraction * std::remainder(after.angle - before.angle, 2 * std::numbers::pi);
  return pose;
}

std::vector<Pose> mirror_images(const WorldDef& world, const Pose& pose, double radius) {
  const detail::FloatMode mode;
  std::vector<Pose> images;
  if (world.boundary != Boundary::wrap) {
    return images;
  }
  const std::vector<double> across = shifts_into_view(pose.position.x(), radius, world.size.x());
  for (const double y : shifts_into_view(pose.position.y(), radius, world.size.y())) {
    for (const double x : across) {
      if (x != 0 || y != 0) {
        images.push_back({{pose.position.x() + x, pose.position.y() + y}, pose.angle});
      }
    }
  }
  return images;
}

}  // namespace invar2d
