#pragma once

#include <invar2d/shape.hpp>

#include "geometry/probe.hpp"

// From the public types to probes and solids, which borrow the shape's polygon.

namespace invar2d::detail {

/// Throws `Error` unless the point is finite, and small enough to be squared.
V2 checked_point(const Vec2& point);

Probe ray_probe(const Vec2& from, const Vec2& to);
Probe shape_probe(const Shape& shape, const Pose& from, const Vec2& to);
Solid solid_of(const Shape& shape, const Frame& frame);

/// At fraction 0 if the probe starts inside.
std::optional<ProbeHit> cast_probe(const Probe& probe, const Solid& solid);

}  // namespace invar2d::detail
