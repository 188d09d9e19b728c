#pragma once

#include <cstdint>

#include "model/bodies.hpp"
#include "model/catalog.hpp"
#include "model/setup.hpp"

namespace invar2d::detail {

/// What a world contains, so that a feature that it does not use costs it nothing. No result
/// depends on it.
struct Census {
  std::uint32_t dynamic_bodies = 0;
  std::uint32_t fixed_bodies = 0;
  std::uint32_t polygons = 0;
  std::uint32_t damped = 0;
  std::uint32_t crushable = 0;
  std::uint32_t ignoring = 0;  ///< the bodies that ignore some group
  std::uint32_t clannish = 0;  ///< the bodies that ignore their own groups
  std::uint32_t intricate = 0;
  std::uint32_t conveyors = 0;
  std::uint32_t lines = 0;
  /// One-way things, and lines that move: a lossless pair may not sink into these either.
  std::uint32_t unsinkable = 0;
  std::uint32_t kinematic_feelers = 0;  ///< with parts that are sensors
  std::uint32_t rolling = 0;  ///< the materials that resist rolling, of the world and of bodies
  std::uint32_t asleep = 0;
  std::uint32_t crowded = 0;
  /// The world's material, its pairs and the bodies that can make a contact lose energy.
  std::uint32_t lossy = 0;
  std::uint32_t elastic = 0;  ///< the same for a restitution of 1
  std::uint32_t bouncy = 0;   ///< and for one above 0, which any part or tile may have
  double thinnest = 0;        ///< no body and no tile is thinner
  /// How many are that thin. With none left, the census is worth taking again.
  std::uint32_t thinnest_bodies = 0;

  bool operator==(const Census&) const = default;
};

Census take_census(const Setup& setup, const Bodies& bodies, const Catalog& catalog);

/// Counts a body in, with a `change` of 1, or out, with −1.
void count_body(const Bodies& bodies, const Catalog& catalog, std::uint32_t body, int change,
                Census& census);

}  // namespace invar2d::detail
