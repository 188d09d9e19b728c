#include "model/census.hpp"

#include <limits>
#include <optional>

namespace invar2d::detail {
namespace {

bool can_lose(std::optional<double> restitution, std::optional<double> friction) {
  return !Surface{restitution.value_or(1), friction.value_or(0)}.lossless();
}

}  // namespace

void count_body(const Bodies& bodies, const Catalog& catalog, std::uint32_t body, int change,
                Census& census) {
  const auto count = [&](std::uint32_t& tally, bool counts) { tally += counts ? change : 0; };
  count(census.dynamic_bodies, bodies.is_dynamic(body));
  count(census.fixed_bodies, !bodies.has(body, flag::moves));
  count(census.polygons, bodies.has(body, flag::polygon));
  count(census.damped, bodies.has(body, flag::damped));
  count(census.crushable, bodies.has(body, flag::crushable));
  count(census.asleep, bodies.is(body, status::asleep));
  count(census.crowded, bodies.is(body, status::crowded));
  const bool kinematic = bodies.has(body, flag::kinematic);
  count(census.intricate, bodies.uses(body, feature::intricate));
  count(census.conveyors, bodies.uses(body, feature::conveyor));
  count(census.lines, bodies.uses(body, feature::lines));
  count(census.unsinkable, bodies.is_unsinkable(body));
  count(census.kinematic_feelers, kinematic && bodies.uses(body, feature::sensor_parts));
  if (bodies.has(body, flag::particular)) {
    const Material& material = catalog.traits(body).material;
    count(census.lossy, can_lose(material.restitution, material.friction) ||
                            bodies.uses(body, feature::part_materials));
    count(census.elastic, material.restitution == 1);
    count(census.bouncy, material.restitution > 0 || bodies.uses(body, feature::part_materials));
    count(census.ignoring, !catalog.traits(body).ignore.empty());
    count(census.clannish, ignores_its_group(catalog.traits(body)));
    count(census.rolling, material.rolling_resistance > 0);
    for (const Part& part : catalog.entries[body].shape.parts()) {
      count(census.rolling, part.material.rolling_resistance > 0);
    }
  }
  if (bodies.thickness[body] < census.thinnest) {
    census.thinnest = bodies.thickness[body];
    census.thinnest_bodies = 0;
  }
  count(census.thinnest_bodies, bodies.thickness[body] == census.thinnest);
}

Census take_census(const Setup& setup, const Bodies& bodies, const Catalog& catalog) {
  Census census;
  census.thinnest = setup.tiles ? bodies.thickness[tiles_slot] : std::numeric_limits<double>::max();
  census.thinnest_bodies = 1;
  census.lossy = setup.surface.lossless() ? 0 : 1;
  census.elastic = setup.surface.restitution == 1 ? 1 : 0;
  census.bouncy =
      setup.surface.restitution > 0 || bodies.uses(tiles_slot, feature::part_materials) ? 1 : 0;
  for (const PairRule& pair : setup.pairs) {
    census.bouncy += pair.restitution > 0 ? 1 : 0;
    census.elastic += pair.restitution == 1 ? 1 : 0;
    census.lossy += can_lose(pair.restitution, pair.friction) ? 1 : 0;
    census.rolling += pair.rolling_resistance > 0 ? 1 : 0;
  }
  census.rolling += setup.def.rolling_resistance > 0 ? 1 : 0;
  census.unsinkable += bodies.is_unsinkable(tiles_slot) ? 1 : 0;
  census.lossy += bodies.uses(tiles_slot, feature::part_materials) ? 1 : 0;
  for (std::size_t kind = 0; setup.tiles && kind < setup.tiles->kinds.size(); ++kind) {
    census.rolling += setup.tiles->kinds[kind].material.rolling_resistance > 0 ? 1 : 0;
  }
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (bodies.has(body, flag::alive)) {
      count_body(bodies, catalog, body, 1, census);
    }
  }
  return census;
}

}  // namespace invar2d::detail
