#include "laws/figure.hpp"

#include <numbers>

#include "laws/solid.hpp"

namespace invar2d::detail::laws {

/// ∬ xⁿ dA = ∮ xⁿ⁺¹/(n + 1) dy, and ∬ yⁿ dA = −∮ yⁿ⁺¹/(n + 1) dx. Up to n = 2, Simpson's rule is
/// exact along an edge.
Measures measures_of(const Shape& shape) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (polygon == nullptr) {
    const double radius = shape.radius();
    const double perimeter = 2 * std::numbers::pi * radius;
    return {perimeter * radius / 2, perimeter, radius, {}, radius * radius / 2};
  }
  Measures sum;
  V2 p = polygon->outline.back();
  for (const V2 q : polygon->outline) {
    const V2 edge = q - p;
    for (const auto& [at, weight] : {std::pair{p, 1.0}, {0.5 * (p + q), 4.0}, {q, 1.0}}) {
      const V2 flux = (weight / 6) * V2{at.x * edge.y, -at.y * edge.x};
      sum.area += flux.x;
      sum.centroid += 0.5 * V2{at.x * flux.x, at.y * flux.y};
      sum.gyration += (at.x * at.x * flux.x + at.y * at.y * flux.y) / 3;
    }
    sum.perimeter += length(edge);
    sum.radius = std::max(sum.radius, length(q));
    p = q;
  }
  sum.centroid = sum.centroid / sum.area;
  sum.gyration /= sum.area;
  return sum;
}

Figure::Figure(Shape shape, double thickness) : shape_(std::move(shape)), thickness_(thickness) {
  for (std::size_t k = 0, count = corners().size(); k < count; ++k) {
    const V2 corner = corners()[(k + 1) % count];
    convex_ = convex_ && cross(corner - corners()[k], corners()[(k + 2) % count] - corner) >= 0;
  }
  const std::span<const V2> ring = corners();
  while (leaves_ * edges_per_leaf < ring.size()) {
    leaves_ *= 2;
  }
  boxes_.resize(2 * leaves_);
  for (std::size_t k = 0; k < ring.size(); ++k) {
    boxes_[leaves_ + k / edges_per_leaf].add(Box::between(ring[k], ring[(k + 1) % ring.size()]));
  }
  for (std::size_t node = boxes_.size() - 1; node > 1; --node) {
    boxes_[node / 2].add(boxes_[node]);
  }
}

/// The centroid, and points a thickness in from the edges: near their ends, and at their middles.
std::vector<Probe> Figure::place_probes() const {
  constexpr std::size_t most_edges = 16;
  const std::span<const V2> ring = corners();
  const Solid solid(*this, shape_.radius());
  std::vector<Probe> probes;
  Probe best;
  const auto offer = [&](V2 centre) {
    const auto is_near = [&](const Probe& probe) {
      return length(probe.centre - centre) < probe.radius + thickness_;
    };
    if (std::ranges::any_of(probes, is_near)) {
      return;
    }
    const Probe probe{centre, -solid.nearest(centre, shape_.radius()).distance};
    best = probe.radius > best.radius ? probe : best;
    if (probe.radius > 0.95 * thickness_) {
      probes.push_back(probe);
    }
  };
  offer({});
  const std::size_t stride = (ring.size() + most_edges - 1) / most_edges;
  for (std::size_t k = 0; k < ring.size(); k += stride) {
    const V2 edge = ring[(k + 1) % ring.size()] - ring[k];
    const V2 along = (thickness_ / length(edge)) * edge;
    offer(ring[k] + along + perp(along));
    offer(ring[k] + 0.5 * edge + perp(along));
  }
  if (probes.empty() && best.radius > 0) {
    probes.push_back(best);
  }
  return probes;
}

const Figure* Figures::of(const Shape& shape, std::uint32_t body, double thickness) {
  if (shape.is_circle()) {
    return nullptr;
  }
  by_slot_.resize(std::max<std::size_t>(by_slot_.size(), body + 1));
  std::shared_ptr<const Figure>& own = by_slot_[body];
  if (!own || !own->is_of(shape)) {
    own = last_ = last_ && last_->is_of(shape) ? last_ : std::make_shared<Figure>(shape, thickness);
  }
  return own.get();
}

}  // namespace invar2d::detail::laws
