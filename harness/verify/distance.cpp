#include "verify/distance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace invar2d::harness {
namespace {

double body_distance(const World& a, const World& b, BodyId body) {
  const BodyState in_a = a.state(body);
  const BodyState in_b = b.state(body);
  double x = in_a.position.x() - in_b.position.x();
  double y = in_a.position.y() - in_b.position.y();
  if (a.def().boundary == Boundary::wrap) {
    x = std::remainder(x, a.def().size.x());
    y = std::remainder(y, a.def().size.y());
  }
  const Shape& shape = a.shape(body);
  const double turn = shape.is_circle() ? 0 : std::abs(in_a.angle - in_b.angle);
  const double shift = std::sqrt(x * x + y * y) / shape.radius();
  return std::isnan(shift + turn) ? std::numeric_limits<double>::infinity() : std::max(shift, turn);
}

}  // namespace

double world_distance(const World& a, const World& b) {
  const std::vector<BodyId> bodies = a.bodies();
  const bool same_bodies = bodies == b.bodies();
  double farthest = same_bodies ? 0 : 1;
  for (const BodyId body : bodies) {
    if (same_bodies || b.exists(body)) {
      farthest = std::max(farthest, body_distance(a, b, body));
    }
  }
  return farthest;
}

}  // namespace invar2d::harness
