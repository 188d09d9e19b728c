#pragma once

#include <invar2d/queries.hpp>
#include <optional>
#include <vector>

#include "geometry/probe.hpp"

// A probe against all that a world holds: walls, tiles, bodies, and their images on a torus.

namespace invar2d::detail {

enum class StartInside : bool {
  hits,    ///< at fraction 0
  leaves,  ///< freely, but goes no deeper
};

std::optional<CastHit> first_hit(const World& world, const Probe& probe, const QueryFilter& filter,
                                 StartInside start_inside);

/// Each once, by index. A point counts the edge of a solid as inside.
std::vector<BodyId> all_overlapped(const World& world, const Probe& probe,
                                   const QueryFilter& filter);

}  // namespace invar2d::detail
