#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/v2.hpp"

// Exact questions about points and closed rings of points.

namespace invar2d::detail {

/// The exact sign of (b − a) × (c − a): 1 if the way a, b, c turns +x toward +y.
int orientation(V2 a, V2 b, V2 c);

/// By x, then by y.
inline bool comes_before(V2 a, V2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

enum class Place : std::uint8_t { outside, on_edge, inside };

Place place_in(std::span<const V2> ring, V2 point);

/// Keeps one of each run of equal points, also where the ring closes.
void drop_repeats(std::vector<V2>& ring);

/// Why a ring is not a simple polygon.
struct Flaw {
  enum class Kind : std::uint8_t { touches, crosses };
  Kind kind = Kind::touches;
  V2 place;
};

/// Takes a ring of three or more finite points without repeats, wound either way.
std::optional<Flaw> find_flaw(std::span<const V2> ring);

/// Area and second moment about the origin; both negative if the ring turns +y toward +x.
struct Moments {
  double area = 0;
  double second = 0;
};

Moments moments_of(std::span<const V2> ring);

/// Moves the ring's centroid to the origin, and returns where it was. Each coordinate is rounded
/// once, however far away the ring lies.
V2 move_to_centroid(std::span<V2> ring);

}  // namespace invar2d::detail
