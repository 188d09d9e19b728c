#include "laws/normals.hpp"

#include <algorithm>

namespace invar2d::detail::laws {
namespace {

NormalErrors errors_of_disc(V2 from_centre, V2 wanted) {
  const double error = length(from_centre / length(from_centre) - wanted);
  return {error, error};
}

NormalErrors errors_of_edges(const Solid& solid, V2 at, V2 wanted, double reach, double overhang) {
  double to_left = 2;
  double to_right = 2;
  const Box near = Box::around(at, reach + overhang);
  solid.for_each_edge(near, [&](V2 p, V2 q) {
    const V2 along = (q - p) / length(q - p);
    if (Box::between(p, q).meets(near) && std::abs(cross(along, at - p)) <= reach) {
      double& side = cross(wanted, -perp(along)) > 0 ? to_left : to_right;
      side = std::min(side, length(perp(along) + wanted));
    }
  });
  const double to_face = std::min(to_left, to_right);
  return {to_face, to_left * to_left + to_right * to_right < 4 ? 0 : to_face};
}

/// A round surface has the normals that its core has, a skin farther in. At the end of a stick a
/// direction is in the fan if no stick there rises toward it.
NormalErrors errors_of_limbs(const Solid& solid, V2 at, V2 wanted, double reach, double overhang) {
  NormalErrors least;
  double steepest_rise = -1;
  solid.for_each_limb(Box::around(at, reach + overhang), [&](const Limb& limb) {
    const V2 on_core = at - limb.skin * wanted;
    NormalErrors own;
    if (limb.core != nullptr) {
      own = errors_of_edges(Solid(*limb.core, 0), to_local(limb.frame, on_core),
                            unrotate(limb.frame.rotation, wanted), reach, overhang);
    } else if (limb.p == limb.q) {
      own = errors_of_disc(at - limb.p, wanted);
    } else if (const V2 foot = foot_on(limb.p, limb.q, on_core);
               length(foot - on_core) <= 2 * reach) {
      const V2 along = (limb.q - limb.p) / length(limb.q - limb.p);
      own.face = own.fan = std::abs(dot(along, wanted));
      steepest_rise =
          std::max({steepest_rise, 0.0, length(limb.q - foot) > 2 * reach ? dot(along, wanted) : 0,
                    length(limb.p - foot) > 2 * reach ? -dot(along, wanted) : 0});
    }
    least = {std::min(least.face, own.face), std::min(least.fan, own.fan)};
  });
  return {least.face, steepest_rise >= 0 ? std::min(least.fan, steepest_rise) : least.fan};
}

}  // namespace

NormalErrors normal_errors(const PlacedSolid& placed, V2 point, V2 direction, double reach,
                           double overhang) {
  const V2 at = to_local(placed.frame, point);
  const V2 wanted = unrotate(placed.frame.rotation, direction);
  if (placed.solid.is_disc()) {
    return errors_of_disc(at, wanted);
  }
  return placed.solid.has_limbs() ? errors_of_limbs(placed.solid, at, wanted, reach, overhang)
                                  : errors_of_edges(placed.solid, at, wanted, reach, overhang);
}

}  // namespace invar2d::detail::laws
