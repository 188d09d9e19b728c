#pragma once

#include <invar2d/settings.hpp>
#include <invar2d/shape.hpp>
#include <optional>

// The room that a body takes while populations are placed.

namespace invar2d::harness {

struct Spot {
  double x = 0;
  double y = 0;
};

struct Footprint {
  Shape shape;
  Spot centre;
  double angle = 0;
  Spot heading{1, 0};  ///< the cosine and sine of a polygon's angle

  void turn_to(double new_angle);
};

struct Extent {
  Spot low;
  Spot high;
};

/// The bounding box, about the centre.
[[nodiscard]] Extent extent_of(const Footprint& footprint);

/// The shortest way to part two footprints.
struct Parting {
  Spot normal;  ///< from a to b
  double depth = 0;
  Spot point;  ///< where they press on each other, from a's centre
};

// In these two, b's centre lies at `offset` from a's.

/// Nothing if the two are apart.
[[nodiscard]] std::optional<Parting> find_parting(const Footprint& a, const Footprint& b,
                                                  Spot offset);
[[nodiscard]] bool footprints_overlap(const Footprint& a, const Footprint& b, Spot offset);

[[nodiscard]] bool covers_solid_tile(const Footprint& footprint, Spot centre, const TileMap& tiles);

}  // namespace invar2d::harness
