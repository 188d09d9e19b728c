#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/quoting.hpp"
#include "scenario/format.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

void read_pairs(const ObjectFields& top, WorldDef& world) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Value item : top.items("pairs")) {
    const ObjectFields pair(item);
    const std::vector<Value> groups = pair.items("groups");
    const std::string first = groups[0].text();
    const std::string second = groups[1].text();
    if (!seen.insert(std::minmax(first, second)).second) {
      item.fail(fmt::format("is a second entry for {} and {}; merge the two", in_quotes(first),
                            in_quotes(second)));
    }
    world.pairs.push_back({{first, second},
                           pair.number("restitution"),
                           pair.number("friction"),
                           pair.number("rolling_resistance")});
  }
}

}  // namespace

void read_world(const ObjectFields& top, Scenario& scenario) {
  WorldDef& def = scenario.world;
  if (top["dt"]) {
    def.dt = read_time_step(top["dt"]);
  }
  const ObjectFields world(top["world"]);
  const std::string boundary = world.word("boundary");
  def.boundary = boundary == "walls"  ? Boundary::walls
                 : boundary == "wrap" ? Boundary::wrap
                                      : Boundary::open;
  if (boundary.empty() && scenario.game && scenario.game->rules == "wave") {
    def.boundary = Boundary::wrap;  // the only world that it is played in
  }
  def.size = world.vector("size").value_or(def.size);
  def.gravity = world.vector("gravity").value_or(def.gravity);
  def.sleep = world["sleep"] && world["sleep"].boolean();
  if (world["attraction"]) {
    if (def.boundary == Boundary::wrap) {
      world["attraction"].fail(
          "cannot act on a torus (boundary \"wrap\"), where each body would pull through endless "
          "images; use \"open\" or \"walls\"");
    }
    const ObjectFields attraction(world["attraction"]);
    def.attraction = {attraction.number("constant").value_or(1),
                      attraction.number("softening").value_or(0)};
  }
  const ObjectFields material(top["material"]);
  def.density = material.number("density").value_or(def.density);
  def.restitution = material.number("restitution").value_or(def.restitution);
  def.friction = material.number("friction").value_or(def.friction);
  def.rolling_resistance = material.number("rolling_resistance").value_or(def.rolling_resistance);
  read_pairs(top, def);
}

}  // namespace invar2d::harness
