#include "collide/fences.hpp"

#include <algorithm>

#include "collide/neighbours.hpp"
#include "geometry/collider.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// The radius of a body's middle, over its thickness.
constexpr double middle_share = 0.4;

}  // namespace

bool is_fence(const Scene& scene, std::uint32_t body) {
  const Bodies& bodies = scene.bodies;
  return body >= first_body_slot && bodies.uses(body, feature::lines) &&
         !bodies.uses(body, feature::one_way | feature::sensor_parts) &&
         !bodies.has(body, flag::moves | flag::sensor) && !scene.setup.wraps &&
         scene.catalog.polygon(body)->area == 0;
}

std::optional<FenceHit> middle_meets_fence(const Scene& scene, std::uint32_t body, V2 from, V2 way,
                                           std::uint32_t fence) {
  const Bodies& bodies = scene.bodies;
  const double radius = middle_share * bodies.thickness[body];
  const PlacedShape shape{scene.catalog.polygon(fence), bodies.radius[fence]};
  if (length(from - bodies.position(fence)) + terms_of(way) + 2 * radius < shape.polygon->hollow) {
    return std::nullopt;
  }
  const Rotation rotation = rotation_of(bodies.angle[fence]);
  const V2 start = unrotate(rotation, from - bodies.position(fence));
  const V2 path = unrotate(rotation, way);
  std::optional<FenceHit> first;
  for_each_collider_near(
      shape, {start + 0.5 * path, radius}, 0.5 * length(path), [&](std::size_t index) {
        const std::vector<Convex::Corner>& ends = shape.polygon->cores[index].corners;
        const double height = dot(ends[0].normal, start - ends[0].point);
        const V2 toward = height > 0 ? -ends[0].normal : ends[0].normal;
        const double approach = dot(toward, path);
        const double room = std::max(std::abs(height) - radius, 0.0);
        if (!(approach > room + touch_share * radius)) {
          return;
        }
        // It must pass between the ends, somewhere from there to the line itself.
        const V2 along = perp(ends[0].normal);
        const auto place_at = [&](double share) {
          return dot(along, start + share * path - ends[0].point);
        };
        const double share = room / approach;
        const auto [low, high] =
            std::minmax({place_at(share), place_at(std::min(std::abs(height) / approach, 1.0))});
        if (high > -radius && low < dot(along, ends[1].point - ends[0].point) + radius &&
            (!first || share < first->share)) {
          first = {share, rotate(rotation, toward)};
        }
      });
  return first;
}

void Fences::find(const Scene& scene, std::span<Contact* const> contacts) {
  fences_.clear();
  for (std::size_t k = 0; scene.census.lines > 0 && k < contacts.size(); ++k) {
    if (is_fence(scene, contacts[k]->b)) {
      fences_.push_back(contacts[k]->b);
    }
  }
  sort_uniquely(fences_);
}

double Fences::share_within(const Scene& scene, std::uint32_t body, V2 push) const {
  const Bodies& bodies = scene.bodies;
  if (fences_.empty() || !bodies.is_dynamic(body)) {
    return 1;
  }
  const BoundingCircle own{bodies.position(body), bodies.thickness[body]};
  double share = 1;
  for (const std::uint32_t fence : fences_) {
    if (circles_within(own, {bodies.position(fence), bodies.radius[fence]}, terms_of(push))) {
      const std::optional<FenceHit> hit = middle_meets_fence(scene, body, own.centre, push, fence);
      share = hit && may_touch(scene, body, fence) ? std::min(share, hit->share) : share;
    }
  }
  return share;
}

}  // namespace invar2d::detail
