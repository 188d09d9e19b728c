#include <invar2d/character.hpp>

#include "collide/scene.hpp"
#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/float_mode.hpp"
#include "world/engine.hpp"
#include "world/query_scene.hpp"

namespace invar2d {
namespace {

using detail::V2;

/// Accepts the walls, the tiles and the fixed bodies that `body` collides with.
QueryFilter obstacles_of(const World& world, BodyId body) {
  const detail::State& state = detail::WorldAccess::engine(world).state;
  return {.accepts = [&state, body](BodyId other) {
    return other != body && !state.bodies.has(other.index, detail::flag::moves) &&
           !ignores(*state.catalog, body.index, other.index);
  }};
}

/// A body on its way through the things that stop it.
class Walker {
 public:
  Walker(const World& world, BodyId body)
      : world_(world),
        shape_(world.shape(body)),
        obstacles_(obstacles_of(world, body)),
        position_(detail::plain(world.state(body).position)),
        angle_(world.state(body).angle) {}

  [[nodiscard]] Pose pose() const { return {exported(position_), angle_}; }

  /// Returns whether something stopped it.
  bool walk(V2 motion) {
    std::optional<CastHit> hit = sweep(motion);
    // A long way is rounded too coarsely for the place where it ends, and could leave the body
    // sunk into a seam. So it stops just short, and goes the rest afresh.
    while (hit && detail::slack_at(hit->fraction * motion, 0) >
                      slack_at(position_ + hit->fraction * motion, shape_.radius())) {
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
    return slack_at(position_, shape_.radius()) + 0x1p-30 * shape_.radius();
  }

  [[nodiscard]] std::optional<CastHit> sweep(V2 motion) const {
    if (motion == V2{}) {
      return std::nullopt;
    }
    detail::Probe probe = detail::shape_probe(shape_, pose(), exported(position_));
    probe.motion = motion;
    probe.slack = slack_here();
    return first_hit(world_, probe, obstacles_, detail::StartInside::leaves);
  }

  const World& world_;
  Shape shape_;
  QueryFilter obstacles_;
  V2 position_;
  double angle_;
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
