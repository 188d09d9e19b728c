#include <algorithm>
#include <stdexcept>
#include <utility>

#include "level/tiled.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/key_formats.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace keys {
namespace {

constexpr bool required = true;

Format body() { return record(formats_of(body_keys()), "body"); }
Format material() { return format_of(body(), "material"); }

Format population() {
  std::vector<Key> all = formats_of(body_keys());
  std::erase_if(all, [](const Key& key) { return key.name == "position"; });
  all[0].help = "Members are NAME#0, NAME#1 and so on. Also the default group.";
  all.insert(all.begin() + 1, {"count", whole(0, max_bodies), "How many members. Default: 1."});
  all.push_back({"speed", non_negative(), "In a random direction, added to the velocity."});
  all.push_back({"region", two(vector(), "corners"), "Two opposite corners. Default: the world."});
  Format format = record(std::move(all));
  format.varies = true;
  return format;
}

Format world() {
  const Format attraction = record({
      {"constant", number(), "G in the potential -G m1 m2 / sqrt(r^2 + softening^2). Default: 1."},
      {"softening", non_negative(), "Default: 0."},
  });
  return record({
      {"boundary", choice({"open", "walls", "wrap"}), "Default: open."},
      {"size", two(positive()), "Walls and the torus span from 0 to this. Default: [480, 360]."},
      {"gravity", vector(), "A uniform acceleration. Default: [0, 0]."},
      {"attraction", attraction, "Between all dynamic bodies. Not on a torus."},
      {"sleep", boolean(), "Stops islands that have been at rest for half a second."},
  });
}

Format pair() {
  return record({
      {"groups", two(text(), "groups"), "\"walls\" and \"tiles\" are groups too.", required},
      {"restitution", non_negative(), "Overrides the bodies' own."},
      {"friction", non_negative(), "Overrides the bodies' own."},
  });
}

Format joint() {
  const Format motor = record({
      {"speed", number(), "The spin of a relative to b. Default: 0."},
      {"max_torque", non_negative(), "The most that the motor can give.", required},
  });
  return record({
      {"name", text(), "For the script's motor action."},
      {"type", choice({"distance", "spring", "hinge", "slider", "weld"}), "Default: distance."},
      {"a", text(), "A body's name.", required},
      {"b", text(), "A body's name. Default: the world."},
      {"anchor_a", vector(), "distance, spring: a world point. Default: a's centroid."},
      {"anchor_b", vector(), "distance, spring: a world point. Default: b's centroid."},
      {"stiffness", non_negative(), "spring: force per length."},
      {"length", non_negative(), "spring: at rest. Default: the anchors' distance."},
      {"damping", non_negative(), "spring: force per speed. Default: 0."},
      {"anchor", vector(), "hinge, slider, weld: a world point. Default: a's centroid."},
      {"axis", vector(), "slider: the direction of travel. Default: [1, 0]."},
      {"limits", two(number()), "hinge, slider: [low, high], counted from the start."},
      {"motor", motor, "hinge: drives a relative to b."},
  });
}

Format tile_map() {
  return record({
      {"tile_size", either(positive(), two(positive())),
       "One number or [width, height]. Default: a Tiled map's own, or else 32."},
      {"rows", list(text()), "Row 0 first. # and the digits 1 to 9 are solid."},
      {"columns", whole(1, max_tiles), "The width of a map that is given as runs."},
      {"runs", text(), "The lengths of empty and solid runs in turn, row by row."},
      {"first_cell", two(number()), "The [column, row] where rows or runs start. Default: [0, 0]."},
      {"tiled", text(), "A map that Tiled saved as JSON, relative to this file."},
      {"layer", text(), "The Tiled map's layer, if it has more than one."},
      {"outside", choice({"empty", "solid"}), "What lies beyond the map. Default: empty."},
  });
}

Format game() {
  Format format = record({{"rules", text(), "The game. The other keys are its parameters."}});
  format.other_keys = true;
  return format;
}

Format trigger() {
  return record({
      {"press", text(), "When this action is pressed."},
      {"release", text(), "When this action is released."},
      {"touch", two(text(), "names or groups"), "When these two begin to touch."},
      {"impact", two(text(), "names or groups"), "When these two bounce."},
      {"min_impulse", non_negative(), "impact: weaker ones do not count."},
      {"crush", text(), "When a crushable body of this name or group is crushed. It is $a."},
  });
}

Format script_entry() {
  const Key target{"body", text(), "A body's name, or $a or $b of the trigger.", required};
  const Format impulse = record({
      target,
      {"impulse", vector(), "The change of momentum.", required},
      {"point", vector(), "A world point. Default: the centroid."},
  });
  const Format force = record({
      target,
      {"force", vector(), "The new force. Default: [0, 0]."},
      {"torque", number(), "The new torque. Default: 0."},
  });
  const Format split = record({
      target,
      {"point", vector(), "A world point on the line. Default: the centroid."},
      {"direction", vector(), "Of the line. Default: a seeded one."},
  });
  const Format set = record({
      target,
      {"position", vector(), "The new position."},
      {"angle", number(), "The new angle."},
      {"velocity", vector(), "The new velocity."},
      {"spin", number(), "The new spin."},
  });
  const Format motor = record({
      {"joint", text(), "The name of a hinge with a motor.", required},
      {"speed", number(), "The motor's new speed.", required},
  });
  const Format cast = record({
      {"name", text(), "Its key in the report's casts. Default: cast."},
      {"from", vector(), "Where it starts.", required},
      {"to", vector(), "Where it ends.", required},
      {"shape", either(text(), shape()), "What is cast. Default: a ray."},
      {"angle", number(), "Of the shape."},
  });
  const Format tamper = record({
      target,
      {"velocity", vector(), "Added to the velocity."},
      {"spin", number(), "Added to the spin."},
      {"mass", number(), "Added to the mass."},
      {"position", vector(), "Added to the position."},
      {"angle", number(), "Added to the angle."},
  });
  return record({
      {"step", whole(), "The action applies before this step."},
      {"on", trigger(), "In place of a step: the action applies each time that this happens."},
      {"press", text(), "Sets an action to 1, or to the value."},
      {"value", number(), "press: the number that the action holds. Default: 1."},
      {"release", text(), "Sets an action to 0."},
      {"impulse", impulse, "Strikes a body."},
      {"split", split, "Breaks a body by its split rule."},
      {"spawn", body(), "Adds a body."},
      {"remove", text(), "Removes the body of this name."},
      {"set", set, "Moves a body or changes its motion. Booked to input."},
      {"motor", motor, "Changes a motor's speed."},
      {"cast", cast, "Reports the first hit of a ray or a shape."},
      {"tamper", tamper, "Changes a body off the books, to prove that a gate can fail."},
      {"force", force, "Replaces the force and the torque that act on a body in every step."},
  });
}

Format check() {
  return record({
      {"metric", text(), "A dotted path into the report, or body.NAME.FIELD.", required},
      {"min", number(), "The least value that passes."},
      {"max", number(), "The greatest value that passes."},
      {"equals", {}, "A number, true, false or a string."},
      {"within", non_negative(), "equals: the difference allowed. Default: 0."},
      {"when", either(choice({"end", "always", "ever"}), whole()),
       "end (default), always, ever, or after a number of steps."},
      {"description", text(), "For people."},
  });
}

Format scenario() {
  return record({
      {"$schema", text(), "For editors."},
      {"version", whole(1, scenario_version), "Of this format."},
      {"name", text(), "Default: the file's stem."},
      {"description", text(), "For people."},
      {"seed", whole(), "Of every random draw. Default: 0."},
      {"dt", {.kind = Kind::time_step}, "A number or a fraction. Default: \"1/60\"."},
      {"steps", whole(), "How many to run. Default: 600."},
      {"world", world(), "The space and its forces."},
      {"material", material(), "The default of bodies, walls and tiles."},
      {"pairs", list(pair()), "The materials of contacts between two groups."},
      {"shapes", {.kind = Kind::map, .parts = {shape()}}, "Shapes by name."},
      {"bodies", list(body(), 0, max_bodies, "bodies"), "Bodies, one by one."},
      {"populations", list(population()), "Many bodies, placed at random without overlap."},
      {"joints", list(joint()), "Jointed bodies do not collide with each other."},
      {"tilemap", tile_map(), "A grid of solid tiles."},
      {"game", game(), "Rules that act on the world each step."},
      {"script", list(script_entry()), "Actions, by step or by trigger."},
      {"checks", list(check()), "What the run must meet, beside the default gates."},
      {"must_fail", list(text()), "The scenario passes if each of these metrics fails."},
  });
}

}  // namespace
}  // namespace keys

const Format& scenario_format() {
  static const Format format = keys::scenario();
  return format;
}

const Format& format_of(const Format& record, std::string_view key) {
  const Format& owner = record.kind == Format::Kind::list ? record.parts[0] : record;
  const auto found = std::find(owner.words.begin(), owner.words.end(), key);
  if (found == owner.words.end()) {
    throw std::logic_error("the scenario format has no key " + std::string(key));
  }
  return owner.keys[static_cast<std::size_t>(found - owner.words.begin())].format;
}

}  // namespace invar2d::harness
