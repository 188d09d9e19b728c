#include <algorithm>
#include <invar2d/queries.hpp>

#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/float_mode.hpp"
#include "world/query_scene.hpp"

namespace invar2d {
namespace {

using detail::V2;

/// A body on its way through the things that stop it.
class Walker {
 public:
  Walker(const World& world, BodyId body)
      : world_(world), self_(world.describe(body)), position_(detail::plain(self_.position)) {
    obstacles_.accepts = [this, body](BodyId other) {
      return other != body && is_stopped_by(other);
    };
  }
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  Walker(Walker&&) = delete;
  Walker& operator=(Walker&&) = delete;
  ~Walker() = default;

  [[nodiscard]] Pose pose() const { return {exported(position_), self_.angle}; }

  /// Returns whether something stopped it.
  bool walk(V2 motion) {
    std::optional<CastHit> hit = sweep(motion);
    // A long way is rounded too coarsely for the place where it ends, and could leave the body
    // sunk into a seam. So it stops just short, and goes the rest afresh.
    while (hit && detail::slack_at(hit->fraction * motion, 0) >
                      slack_at(position_ + hit->fraction * motion, self_.shape.radius())) {
      const V2 most = (1 - 0x1p-20) * hit->fraction * motion;
      position_ += most;
      motion -= most;
      hit = sweep(motion);
    }
    position_ += (hit ? hit->fraction : 1) * motion;
    return hit.has_value();
  }

  [[nodiscard]] bool is_supported(V2 down) const { return sweep(slack_here() * down).has_value(); }

 private:
  /// Wider than rounding alone, so that boxes placed by decimal numbers still make one floor.
  [[nodiscard]] double slack_here() const {
    return slack_at(position_, self_.shape.radius()) + 0x1p-30 * self_.shape.radius();
  }

  [[nodiscard]] std::optional<CastHit> sweep(V2 motion) const {
    if (motion == V2{}) {
      return std::nullopt;
    }
    detail::Probe probe = detail::shape_probe(self_.shape, pose(), exported(position_));
    probe.motion = motion;
    probe.slack = slack_here();
    return first_hit(world_, probe, obstacles_, detail::StartInside::leaves);
  }

  [[nodiscard]] bool is_stopped_by(BodyId other) const {
    const auto lists = [](const std::vector<std::string>& groups, std::string_view group) {
      return std::find(groups.begin(), groups.end(), group) != groups.end();
    };
    if (other == walls_id || other == tiles_id) {
      return !lists(self_.ignore, other == walls_id ? "walls" : "tiles");
    }
    return world_.state(other).type == BodyType::fixed &&
           !lists(self_.ignore, world_.group(other)) &&
           !lists(world_.describe(other).ignore, self_.group);
  }

  const World& world_;
  BodyDef self_;
  V2 position_;
  QueryFilter obstacles_;
};

}  // namespace

SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement) {
  const detail::FloatMode mode;
  const V2 motion = detail::checked_point(displacement);
  const V2 gravity = detail::plain(world.def().gravity);
  Walker walker(world, body);
  const V2 start = detail::plain(walker.pose().position);

  SlideResult result;
  result.blocked_x = walker.walk({motion.x, 0});
  result.blocked_y = walker.walk({0, motion.y});
  result.grounded = walker.is_supported(gravity == V2{} ? V2{0, 1} : unit(gravity));
  const V2 moved = detail::plain(walker.pose().position) - start;
  result.moved = {result.blocked_x ? moved.x : motion.x, result.blocked_y ? moved.y : motion.y};
  if (moved != V2{}) {
    world.move(body, walker.pose());
  }
  return result;
}

}  // namespace invar2d
