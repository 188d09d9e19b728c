// What a `Solid` of limbs answers. It is their union.

#include <algorithm>

#include "laws/solid.hpp"

namespace invar2d::detail::laws {
namespace {

Nearest nearest_of_limb(const Limb& limb, V2 point, double reach) {
  if (limb.core != nullptr) {
    const Nearest of_core =
        PlacedSolid{Solid(*limb.core, 0), limb.frame}.nearest(point, reach + limb.skin);
    return {of_core.distance - limb.skin, of_core.normal};
  }
  const V2 away = point - foot_on(limb.p, limb.q, point);
  const double distance = length(away);
  return {distance - limb.skin, distance > 0 ? away / distance : V2{}};
}

/// Where a path meets a stick moved out by `skin` to either side, or the circles about its ends.
void add_candidates(V2 p, V2 q, double skin, V2 from, V2 way, std::vector<Crossing>& found) {
  if (const double across = cross(q - p, way); across != 0) {
    for (const double side : {1.0, -1.0}) {
      const V2 normal = side * perp(p - q) / length(p - q);
      const double share = cross(q - p, p + skin * normal - from) / across;
      const double along = dot(from + share * way - p, q - p) / dot(q - p, q - p);
      if (along > -1e-9 && along < 1 + 1e-9 && (skin > 0 || side > 0)) {
        found.push_back({share, normal});
      }
    }
  }
  for (const V2 end : {p, q}) {
    const double middle = dot(end - from, way) / dot(way, way);
    const V2 closest = from - end + middle * way;
    if (const double half = (skin * skin - dot(closest, closest)) / dot(way, way); half > 0) {
      for (const double side : {-std::sqrt(half), std::sqrt(half)}) {
        found.push_back({middle + side, (closest + side * way) / skin});
      }
    }
  }
}

}  // namespace

Nearest Solid::nearest_limb(V2 point, double reach) const {
  Nearest best{reach, {}};
  Box box = Box::around(point, reach);
  for_each_limb(box, [&](const Limb& limb) {
    if (const Nearest own = nearest_of_limb(limb, point, reach); own.distance < best.distance) {
      best = own;
      box = Box::around(point, std::max(own.distance, 0.0));
    }
  });
  return best;
}

/// Of all the places where the path meets a limb's surface, those count at which it goes from
/// outside all of them to inside one, or back. So a seam between two is none.
void Solid::find_limb_crossings(V2 from, V2 to, std::vector<Crossing>& found) const {
  const V2 way = to - from;
  if (way == V2{}) {
    return;
  }
  for_each_stick(Box::between(from, to),
                 [&](V2 p, V2 q, double skin) { add_candidates(p, q, skin, from, way, found); });
  std::erase_if(
      found, [](const Crossing& crossing) { return !(crossing.share >= 0 && crossing.share < 1); });
  sort_along_path(found);
  std::size_t kept = 0;
  bool inside = !found.empty() && contains(from + 0.5 * found.front().share * way);
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double until = k + 1 < found.size() ? found[k + 1].share : 1;
    const bool goes_in = dot(found[k].normal, way) < 0;
    if (goes_in != inside && contains(from + 0.5 * (found[k].share + until) * way) == goes_in) {
      inside = goes_in;
      found[kept++] = found[k];
    }
  }
  found.resize(kept);
}

}  // namespace invar2d::detail::laws
