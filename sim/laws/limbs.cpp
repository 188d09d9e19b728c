#include "laws/limbs.hpp"

#include <algorithm>

#include "laws/measures.hpp"

namespace invar2d::detail::laws {

Limbs::Limbs(Shape shape) : shape_(std::move(shape)) {
  if (shape_.parts().empty()) {
    add(shape_, {}, 0);
  }
  std::uint16_t number = 0;
  for (const Part& part : shape_.parts()) {
    ++number;
    if (!part.sensor) {
      add(part.shape, frame_of_part(part), number);
    }
  }
  while (leaves_ < limbs_.size()) {
    leaves_ *= 2;
  }
  boxes_.resize(2 * leaves_);
  for (std::size_t k = 0; k < limbs_.size(); ++k) {
    limbs_[k].for_each_stick(Box::around({}, endless), [&](V2 p, V2 q) {
      boxes_[leaves_ + k].add(Box::between(p, q).grown(limbs_[k].skin));
    });
  }
  for (std::size_t node = boxes_.size() - 1; node > 1; --node) {
    boxes_[node / 2].add(boxes_[node]);
  }
  place_probes();
}

void Limbs::add(const Shape& shape, const Frame& frame, std::uint16_t part) {
  // A path through a line must be inside it for a while.
  const double hair = 1e-9 * shape_.radius();
  if (shape.is_circle()) {
    limbs_.push_back({nullptr, {}, frame.origin, frame.origin, shape.radius(), part});
    return;
  }
  const double skin = shape.rounding();
  if (shape.kind() == ShapeKind::polygon) {
    const double thickness = std::max(ShapeAccess::thickness(shape) - skin, hair);
    limbs_.push_back({std::make_shared<Figure>(shape, thickness), frame, {}, {}, skin, part});
    return;
  }
  const std::vector<V2>& points = ShapeAccess::polygon(shape)->outline;
  for (std::size_t k = shape.is_loop() ? 0 : 1; k < points.size(); ++k) {
    const V2 from = k == 0 ? points.back() : points[k - 1];
    limbs_.push_back({nullptr,
                      {},
                      to_world(frame, from),
                      to_world(frame, points[k]),
                      skin > 0 ? skin : hair,
                      part,
                      skin == 0});
  }
}

void Limbs::place_probes() {
  constexpr std::size_t most_limbs = 32;
  const std::size_t stride = (limbs_.size() + most_limbs - 1) / most_limbs;
  for (std::size_t k = 0; k < limbs_.size(); k += stride) {
    const Limb& limb = limbs_[k];
    if (limb.core != nullptr) {
      for (const Probe& probe : limb.core->probes()) {
        probes_.push_back({to_world(limb.frame, probe.centre), probe.radius + limb.skin});
      }
    } else if (!limb.is_line) {
      probes_.push_back({0.5 * (limb.p + limb.q), limb.skin});
      if (length(limb.q - limb.p) > 2 * limb.skin) {
        probes_.insert(probes_.end(), {{limb.p, limb.skin}, {limb.q, limb.skin}});
      }
    }
  }
}

bool Limbs::is_convex(std::uint16_t part) const {
  const auto own = std::ranges::lower_bound(limbs_, part, {}, &Limb::part);
  const bool is_alone =
      own != limbs_.end() && own->part == part && (own + 1 == limbs_.end() || own[1].part != part);
  return is_alone && (own->core == nullptr || own->core->is_convex());
}

}  // namespace invar2d::detail::laws
