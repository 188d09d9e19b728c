#pragma once

#include <optional>

#include "geometry/probe.hpp"

// A probe against a shape core by core, for the shapes that no ring of edges describes.

namespace invar2d::detail {

bool probe_overlaps_cores(const Probe& probe, const PlacedShape& shape, double slack);

/// If `one_way` is not zero, a core stops only a probe that comes from that side, and is not in it.
std::optional<ProbeHit> sweep_to_cores(const Probe& probe, const PlacedShape& shape, V2 one_way,
                                       double slack);

}  // namespace invar2d::detail
