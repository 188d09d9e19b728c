#include "laws/figure.hpp"

#include "laws/solid.hpp"

namespace invar2d::detail::laws {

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

}  // namespace invar2d::detail::laws
