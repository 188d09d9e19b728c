#include "geometry/own_images.hpp"

namespace invar2d::detail {

bool own_image_contains(const Polygon& polygon, Rotation rotation, V2 size, V2 point) {
  // Bounds the work for a body that is wound round the world hundreds of times.
  static constexpr double most_laps = 16;
  const Region box = extent_of(PlacedShape{&polygon, polygon.radius, {{}, rotation}}.hull());
  const V2 arm = rotate(rotation, point);
  const auto laps = [](double distance, double period) {
    return static_cast<int>(std::min(most_laps, std::max(-most_laps, distance / period)));
  };
  for (int row = laps(box.low.y - arm.y, size.y); row <= laps(box.high.y - arm.y, size.y); ++row) {
    for (int column = laps(box.low.x - arm.x, size.x); column <= laps(box.high.x - arm.x, size.x);
         ++column) {
      if ((row != 0 || column != 0) &&
          polygon_contains(polygon, point + unrotate(rotation, {column * size.x, row * size.y}))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace invar2d::detail
