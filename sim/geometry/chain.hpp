#pragma once

#include <memory>
#include <vector>

#include "geometry/polygon.hpp"

// Segments and chains: cores that have two faces and no area.

namespace invar2d::detail {

/// Moves the middle of a line's length to the origin, drops repeated points, and returns where that
/// middle was.
V2 centre_line(std::vector<V2>& points, bool loop);

/// The points stay where they are. Throws `Error` if they make no chain.
std::shared_ptr<const Polygon> make_chain(std::vector<V2> points, bool loop, V2 centroid);

/// Of all the cores that have no area.
double length_of_lines(const Polygon& polygon);

/// Gives a chain or a compound its hierarchy, its hull and its radius, from its cores.
void bound_cores(Polygon& polygon);

}  // namespace invar2d::detail
