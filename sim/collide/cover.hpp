#pragma once

#include <cstdint>
#include <vector>

#include "collide/scene.hpp"
#include "geometry/polygon.hpp"

namespace invar2d::detail {

/// The solid around a convex part: the rest of its concave body, or the tiles and fixed bodies
/// next to a fixed one. An edge that lies against it is an inner edge, and gives no contact.
struct Cover {
  const Polygon* outline = nullptr;  ///< the part's own body, if that is concave

  const Scene* scene = nullptr;  ///< set if the part is fixed, and so are other things
  std::vector<std::uint32_t>* scratch = nullptr;
  const Frame* frame = nullptr;  ///< of the part, in the world
  std::uint32_t owner = 0;       ///< the part's body
  std::uint32_t visitor = 0;     ///< the body that touches it

  [[nodiscard]] bool exists() const { return outline != nullptr || scene != nullptr; }
  /// For a point in the part's coordinates.
  [[nodiscard]] bool solid_at(V2 point) const;
};

/// Whether the cover keeps a body from pressing on `part` from the direction `normal`. The body
/// spans [low, high] along perp(normal), and `probe` is a length too small to matter.
bool is_hidden(const Convex& part, const Cover& cover, V2 normal, double low, double high,
               double probe);

}  // namespace invar2d::detail
