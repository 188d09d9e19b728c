#pragma once

#include <invar2d/queries.hpp>
#include <optional>
#include <vector>

#include "geometry/probe.hpp"

// A probe against all that a world holds: walls, tiles, bodies, and their images on a torus.

namespace invar2d::detail {

enum class StartInside : bool {
  hits,    ///< at fraction 0
  leaves,  ///< freely, but goes no deeper; and it passes what is one-way as a body would
};

/// At least the slots of the bodies that reach into a region. Many queries within that region can
/// share them as `among`, and then ask no broad phase.
std::vector<std::uint32_t> bodies_near(const World& world, const Region& region);

std::optional<CastHit> first_hit(const World& world, const Probe& probe, const QueryFilter& filter,
                                 StartInside start_inside,
                                 const std::vector<std::uint32_t>* among = nullptr);

struct BodySolid {
  BodyId body;
  Solid solid;
};

/// At least each image of a body that reaches into a region, with the side from which it stops.
std::vector<BodySolid> solids_near(const World& world, const Region& region,
                                   const QueryFilter& filter);

/// Each once, by index. A point counts the edge of a solid as inside.
std::vector<BodyId> all_overlapped(const World& world, const Probe& probe,
                                   const QueryFilter& filter,
                                   const std::vector<std::uint32_t>* among = nullptr);

}  // namespace invar2d::detail
