#include "world/character_walker.hpp"

#include <algorithm>

#include "collide/regions.hpp"
#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "world/engine.hpp"
#include "world/query_scene.hpp"

namespace invar2d::detail {
namespace {

Probe resting_probe(const Shape& shape, const BodyState& state) {
  return shape_probe(shape, {state.position, state.angle}, state.position);
}

double speed_of_outline(const Bodies& bodies, std::uint32_t body) {
  return length(bodies.velocity(body)) + std::abs(bodies.spin[body]) * bodies.radius[body];
}

}  // namespace

Scene scene_between_steps(const World& world) {
  const Engine& engine = WorldAccess::engine(world);
  const State& state = engine.state;
  return {engine.setup,       state.bodies,    *state.catalog,    engine.census,
          engine.joint_graph, state.entangled, engine.neighbours, state.touches};
}

V2 velocity_at(const Scene& scene, std::uint32_t body, V2 point) {
  const V2 arm = point - scene.bodies.position(body);
  return scene.bodies.velocity(body) +
         scene.bodies.spin[body] * perp(arm + nearest_shift(scene.setup, arm));
}

Walker::Walker(const World& world, BodyId body)
    : world_(world),
      scene_(scene_between_steps(world)),
      body_(body),
      shape_(world.shape(body)),
      probe_(resting_probe(shape_, world.state(body))),
      fixed_{.accepts = [&bodies = scene_.bodies, &catalog = scene_.catalog, body](BodyId other) {
        return other != body && !bodies.has(other.index, flag::moves) &&
               !ignores(catalog, body.index, other.index);
      }} {}

void Walker::look_around(double way) {
  const Bodies& bodies = scene_.bodies;
  const Region here{position(), position()};
  // A kinematic body may come from afar, and what the character touches may carry it off.
  double fastest = 0;
  for (std::uint32_t other = first_body_slot; other < bodies.count; ++other) {
    if (bodies.has(other, flag::kinematic) && other != body_.index) {
      fastest = std::max(fastest, speed_of_outline(bodies, other));
    }
  }
  for (const std::uint32_t other : bodies_near(world_, grown(here, 2 * shape_.radius()))) {
    fastest = std::max(fastest, bodies.is_dynamic(other) ? speed_of_outline(bodies, other) : 0);
  }
  const double reach = 4 * shape_.radius() + way + 2 * fastest * scene_.setup.def.dt;
  const V2 most = scene_.setup.wraps ? 8 * scene_.setup.size : V2{1e150, 1e150};
  const V2 margin{std::min(most.x, reach), std::min(most.y, reach)};

  const QueryFilter moving{.accepts = [&](BodyId other) {
    return other != body_ && bodies.has(other.index, flag::moves) &&
           !(bodies.is_dynamic(other.index) && bodies.has(body_.index, flag::sensor)) &&
           !is_exempt(scene_, other.index, body_.index);
  }};
  for (const auto& [other, solid] :
       solids_near(world_, {position() - margin, position() + margin}, moving)) {
    obstacles_.push_back({other, solid, bodies.is_dynamic(other.index)});
  }
  std::stable_sort(obstacles_.begin(), obstacles_.end(), [&](const Obstacle& a, const Obstacle& b) {
    return bodies.is_older(a.body.index, b.body.index);
  });
}

std::optional<Stop> Walker::walk(V2 motion) {
  std::optional<Stop> stop = sweep(motion);
  double gone = 0;
  // A long way is rounded too coarsely for the place where it ends, and could leave the body
  // sunk into a seam. So it stops just short, and goes the rest afresh.
  while (stop && slack_at(stop->fraction * motion, 0) >
                     slack_at(position() + stop->fraction * motion, shape_.radius())) {
    const double share = (1 - 0x1p-20) * stop->fraction;
    const V2 most = share * motion;
    place(position() + most);
    motion -= most;
    gone += (1 - gone) * share;
    stop = sweep(motion);
  }
  place(position() + (stop ? stop->fraction : 1) * motion);
  if (stop) {
    stop->fraction = gone + (1 - gone) * stop->fraction;
  }
  return stop;
}

std::optional<Stop> Walker::sweep(V2 from, V2 motion) const {
  return first_stop(probe_from(from, motion));
}

std::optional<ProbeHit> Walker::sweep(V2 from, V2 motion, const Solid& solid) const {
  return sweep_probe(probe_from(from, motion), solid);
}

std::optional<Stop> Walker::ray(V2 from, V2 motion) const {
  return first_stop({{nullptr, 0, {from, {}}}, motion, slack_from(from)});
}

Separation Walker::separation_from(const Solid& solid, double reach) const {
  const PlacedShape other{solid.polygon, solid.radius, solid.frame};
  Separation nearest{endless};
  for_each_collider_near(other, {position(), probe_.radius}, reach, [&](std::size_t index) {
    for (std::size_t own = 0; own < probe_.collider_count(); ++own) {
      const Separation way = separation(other.collider(index), probe_.collider(own), reach);
      if (way.gap <= reach && way.gap < nearest.gap) {
        nearest = way;
      }
    }
  });
  return nearest;
}

bool Walker::is_among_loose_bodies(double way) const {
  return std::ranges::any_of(obstacles_, [&](const Obstacle& obstacle) {
    const double own = speed_of_outline(scene_.bodies, obstacle.body.index) * scene_.setup.def.dt;
    return obstacle.dynamic && !obstacle.in_row &&
           separation_from(obstacle.solid, 1.5 * (way + own) + 0.1 * thickness()).gap != endless;
  });
}

double Walker::slack_from(V2 position) const {
  return slack_at(position, shape_.radius()) + 0x1p-30 * shape_.radius();
}

Probe Walker::probe_from(V2 from, V2 motion) const {
  return {{probe_.polygon, probe_.radius, {from, probe_.frame.rotation}}, motion, slack_from(from)};
}

std::optional<Stop> Walker::first_stop(const Probe& probe) const {
  if (probe.motion == V2{}) {
    return std::nullopt;
  }
  std::optional<Stop> first;
  if (const auto hit = first_hit(world_, probe, fixed_, StartInside::leaves)) {
    first = Stop{{hit->fraction, plain(hit->point), plain(hit->normal)}, hit->body};
  }
  for (const Obstacle& obstacle : obstacles_) {
    const auto hit = obstacle.heeded ? sweep_probe(probe, obstacle.solid) : std::nullopt;
    if (hit && (!first || hit->fraction < first->fraction)) {
      first = Stop{*hit, obstacle.body};
    }
  }
  return first;
}

}  // namespace invar2d::detail
