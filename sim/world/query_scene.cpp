#include "world/query_scene.hpp"

#include <algorithm>
#include <array>

#include "collide/one_way.hpp"
#include "geometry/own_images.hpp"
#include "geometry/shape_queries.hpp"
#include "geometry/tile_field.hpp"
#include "math/convert.hpp"
#include "math/trigonometry.hpp"
#include "world/engine.hpp"

namespace invar2d::detail {
namespace {

/// Shows a query the solids near a region.
class QueryScene {
 public:
  QueryScene(const World& world, const QueryFilter& filter, const std::vector<std::uint32_t>* among)
      : world_(world),
        engine_(WorldAccess::engine(world)),
        filter_(filter),
        among_(among),
        size_(engine_.setup.size) {
    if (engine_.setup.wraps) {
      torus_ = size_;
    }
  }

  [[nodiscard]] const std::optional<V2>& torus() const { return torus_; }

  /// Calls `visit(id, solid)` for the walls, and for each image of a body.
  template <typename Visit>
  void visit_solids(const Region& region, Visit visit) const {
    if (engine_.setup.walled && accepts(walls_id)) {
      const std::array<V2, 4> ring{{{0, 0}, {0, size_.y}, size_, {size_.x, 0}}};
      visit(walls_id, Solid{ring, length(size_), {}, true});
    }
    const Bodies& bodies = engine_.state.bodies;
    const auto near =
        among_ != nullptr ? std::vector<std::uint32_t>{} : bodies_near(world_, region);
    for (const std::uint32_t body : among_ != nullptr ? *among_ : near) {
      if (!bodies.has(body, flag::alive) || (!filter_.sensors && bodies.has(body, flag::sensor))) {
        continue;
      }
      const V2 position = bodies.position(body);
      const V2 reach{bodies.radius[body], bodies.radius[body]};
      visit_shifts({position - reach, position + reach}, region, [&](V2 shift) {
        if (accepts(engine_.id_of(body))) {
          const Shape& shape = engine_.state.catalog->entries[body].shape;
          const Rotation rotation =
              shape.is_circle() ? Rotation{} : rotation_of(bodies.angle[body]);
          Solid solid = solid_of(shape, {position + shift, rotation});
          if (torus_ && may_meet_own_image(shape.radius(), size_)) {
            solid.wound = ShapeAccess::polygon(shape);
            solid.period = size_;
          }
          visit(engine_.id_of(body), solid);
          if (filter_.sensors && bodies.uses(body, feature::sensor_parts)) {
            for (const Polygon& sensor : solid.polygon->sensors) {
              visit(engine_.id_of(body), solid_of(sensor, solid.frame));
            }
          }
        }
      });
    }
  }

  /// Calls `visit(tiles, probe, shift)` for each image of the map, with the probe moved back by
  /// the image's shift.
  template <typename Visit>
  void visit_tiles(const Probe& probe, const Region& region, Visit visit) const {
    if (!engine_.setup.tiles || !accepts(tiles_id)) {
      return;
    }
    const TileField tiles(*engine_.setup.tiles);
    visit_shifts({{}, size_}, region, [&](V2 shift) {
      Probe moved = probe;
      moved.frame.origin -= shift;
      moved.slack += slack_at(shift, 0);
      visit(tiles, moved, shift);
    });
  }

 private:
  [[nodiscard]] bool accepts(BodyId body) const {
    return !filter_.accepts || filter_.accepts(body);
  }

  /// The shifts by whole worlds that bring `thing` into `region`; off a torus, only zero.
  template <typename Visit>
  void visit_shifts(const Region& thing, const Region& region, Visit visit) const {
    if (!torus_) {
      visit(V2{});
      return;
    }
    const V2 margin{slack_at(size_, 0), slack_at(size_, 0)};
    const V2 least = region.low - thing.high - margin;
    const V2 most = region.high - thing.low + margin;
    const V2 first{std::ceil(least.x / size_.x), std::ceil(least.y / size_.y)};
    const V2 more = V2{std::floor(most.x / size_.x), std::floor(most.y / size_.y)} - first;
    if (std::max(more.x, more.y) > 1000) {
      throw Error("a query on a torus cannot span over 1000 times the world's size");
    }
    for (int row = 0; row <= more.y; ++row) {
      for (int column = 0; column <= more.x; ++column) {
        visit(V2{(first.x + column) * size_.x, (first.y + row) * size_.y});
      }
    }
  }

  const World& world_;
  const Engine& engine_;
  const QueryFilter& filter_;
  const std::vector<std::uint32_t>* among_;
  V2 size_;
  std::optional<V2> torus_;
};

void keep_first_hit(std::optional<CastHit>& first, BodyId body, const std::optional<ProbeHit>& hit,
                    V2 shift = {}) {
  if (hit && (!first || hit->fraction < first->fraction ||
              (hit->fraction == first->fraction && body.index < first->body.index))) {
    first = CastHit{body, hit->fraction, exported(hit->point + shift), exported(hit->normal)};
  }
}

}  // namespace

std::vector<std::uint32_t> bodies_near(const World& world, const Region& region) {
  const Engine& engine = WorldAccess::engine(world);
  std::vector<std::uint32_t> near;
  engine.neighbours.find_between_steps(engine.state.bodies, region, near);
  return near;
}

std::optional<CastHit> first_hit(const World& world, const Probe& probe, const QueryFilter& filter,
                                 StartInside start_inside,
                                 const std::vector<std::uint32_t>* among) {
  const QueryScene scene(world, filter, among);
  const State& state = WorldAccess::engine(world).state;
  const bool inside_hits = start_inside == StartInside::hits;
  const Region start = region_of(probe);

  // On a torus the path is taken one lap at a time. Along an axis, the laps repeat.
  double laps = 1;
  if (const auto& size = scene.torus()) {
    laps = std::ceil(
        std::max({1.0, std::abs(probe.motion.x) / size->x, std::abs(probe.motion.y) / size->y}));
  }
  const bool repeats = probe.motion.x == 0 || probe.motion.y == 0;
  constexpr int most_laps = 100'000;

  std::optional<CastHit> first;
  for (int lap = 0; lap < laps && !(repeats && lap > 2); ++lap) {
    if (lap == most_laps) {
      throw Error("a cast went round the torus 100000 times without a hit: make it shorter");
    }
    const double end = (lap + 1) / laps;
    const Region region = swept(start, lap / laps * probe.motion, end * probe.motion);
    scene.visit_solids(region, [&](BodyId body, Solid solid) {
      solid.one_way = inside_hits ? V2{} : stopping_side(state.bodies, *state.catalog, body.index);
      keep_first_hit(first, body,
                     inside_hits ? cast_probe(probe, solid) : sweep_probe(probe, solid));
    });
    scene.visit_tiles(probe, region, [&](const TileField& tiles, const Probe& moved, V2 shift) {
      if (inside_hits && tiles.overlaps(moved)) {
        keep_first_hit(first, tiles_id, hit_at_start(probe));
      } else {
        keep_first_hit(first, tiles_id, tiles.sweep(moved, !inside_hits), shift);
      }
    });
    if (first && first->fraction < end) {
      break;
    }
  }
  return first;
}

std::vector<BodySolid> solids_near(const World& world, const Region& region,
                                   const QueryFilter& filter) {
  const State& state = WorldAccess::engine(world).state;
  std::vector<BodySolid> found;
  QueryScene(world, filter, nullptr).visit_solids(region, [&](BodyId body, Solid solid) {
    solid.one_way = stopping_side(state.bodies, *state.catalog, body.index);
    found.push_back({body, solid});
  });
  return found;
}

std::vector<BodyId> all_overlapped(const World& world, const Probe& probe,
                                   const QueryFilter& filter,
                                   const std::vector<std::uint32_t>* among) {
  const QueryScene scene(world, filter, among);
  const Region region = region_of(probe);
  std::vector<BodyId> found;
  scene.visit_solids(region, [&](BodyId body, const Solid& solid) {
    if (probe.is_point() ? solid_contains(solid, probe.frame.origin)
                         : probe_overlaps(probe, solid)) {
      found.push_back(body);
    }
  });
  scene.visit_tiles(probe, region, [&](const TileField& tiles, const Probe& moved, V2 /*shift*/) {
    if (moved.is_point() ? tiles.contains(moved.frame.origin) : tiles.overlaps(moved)) {
      found.push_back(tiles_id);
    }
  });
  std::sort(found.begin(), found.end(), [](BodyId a, BodyId b) { return a.index < b.index; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace invar2d::detail
