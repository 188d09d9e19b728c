#pragma once

#include <optional>

#include "geometry/probe.hpp"

// The elementary tests behind probes. The moving thing starts at the origin, an edge from `a` to
// `b` has solid matter on its left, and a depth under `slack` is rounding.

namespace invar2d::detail {

double distance_to_edge(V2 a, V2 b);
bool edge_enters_convex(const Convex& convex, V2 a, V2 b, double slack);

/// A disc, or a point if `radius` is 0, against a disc at `centre`.
std::optional<ProbeHit> sweep_disc_to_disc(double radius, V2 motion, V2 centre, double other_radius,
                                           double slack);
std::optional<ProbeHit> sweep_point_to_edge(V2 motion, V2 a, V2 b, double slack);
std::optional<ProbeHit> sweep_disc_to_edge(double radius, V2 motion, V2 a, V2 b, double slack);
std::optional<ProbeHit> sweep_convex_to_edge(const Convex& convex, V2 motion, V2 a, V2 b,
                                             double slack);

}  // namespace invar2d::detail
