#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "collide/scene.hpp"
#include "geometry/separation.hpp"

namespace invar2d::detail {

/// The internal-edge filter. It knows the solid around a collider: the rest of its concave body,
/// that body's own images on a torus, and the tiles and fixed bodies next to a fixed one. A face or
/// a corner that lies against that solid is internal, and gives no contact.
struct EdgeFilter {
  const Polygon* polygon = nullptr;  ///< the collider's own, if concave or if `period` is set
  const V2* period = nullptr;        ///< the torus's size, if the polygon may meet its own images
  const Frame* frame = nullptr;      ///< of the collider, in the world

  const Scene* scene = nullptr;  ///< set if the collider is fixed, and so are other things
  std::vector<std::uint32_t>* scratch = nullptr;
  std::uint32_t owner = 0;    ///< the collider's body
  std::uint32_t visitor = 0;  ///< the body that touches it

  [[nodiscard]] bool exists() const { return polygon != nullptr || scene != nullptr; }
  /// Whether it holds any of some points, which are close together in the collider's coordinates.
  [[nodiscard]] bool solid_at(std::initializer_list<V2> points, double probe) const;

  /// Whether a segment passes within `reach` of a point, and goes on from there toward `direction`.
  /// With no direction, any way will do.
  [[nodiscard]] bool line_at(V2 point, double reach, V2 direction = {}) const;

  /// A quick look ahead of `hides`: nothing covers what stands out of all the rest of its body.
  [[nodiscard]] bool may_hide(const Collider& collider, V2 normal, double probe) const;
  /// Whether that solid keeps a body from pressing on the collider from the direction `normal`.
  /// Along perp(normal) the body spans `span`, and touches at `place`. `probe` is a length too
  /// small to matter.
  [[nodiscard]] bool hides(const Collider& collider, V2 normal, Projection span, double place,
                           double probe) const;
};

}  // namespace invar2d::detail
