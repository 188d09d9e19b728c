#include <algorithm>
#include <stdexcept>
#include <utility>

#include "level/solid_grid.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/joint_keys.hpp"
#include "scenario/key_formats.hpp"
#include "scenario/scenario.hpp"
#include "scenario/shape_plan.hpp"

namespace invar2d::harness {
namespace keys {
namespace {

Format varied(Format format) {
  format.varies = true;
  return format;
}

Format body() { return record(formats_of(body_keys()), "body"); }

/// A world point in the script.
Format script_point() { return either(choice({"$point"}), vector()); }

Format spawned_body() {
  std::vector<Key> all = formats_of(body_keys());
  std::ranges::find(all, "position", &Key::name)->format = script_point();
  return record(std::move(all));
}

Format population() {
  std::vector<Key> all = formats_of(body_keys());
  std::erase_if(all, [](const Key& key) { return key.name == "position"; });
  all[0].help = "Members are NAME#0, NAME#1 and so on. Also the default group.";
  all.insert(all.begin() + 1, {"count", whole(0, max_bodies), "How many members. Default: 1."});
  all.push_back({"speed", non_negative(), "In a random direction, added to the velocity."});
  all.push_back({"region", two(vector(), "corners"), "Two opposite corners. Default: the world."});
  Format format = varied(record(std::move(all)));
  format.is_population = true;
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
      {"rolling_resistance", non_negative(), "Overrides the bodies' own."},
  });
}

Format tile_map() {
  const Format share{.kind = Kind::number, .low = 0, .high = 1};
  const Format tile = record({
      {"polygon", list(two(share), 3, max_polygon_vertices, "vertices"),
       "In units of a tile, from its low corner. Default: the whole cell."},
      {"one_way", vector(), "It stops only bodies that come from that side."},
      {"material", material(), "In place of the default."},
  });
  const Format solid = record({
      {"property", text(), "Only the tiles for which this property is true."},
      {"values", list(whole(0, levels::tile_id_bits)),
       "Only these ids, as the layer has them, or IntGrid values."},
  });
  const Format kind = record({
      {"polygons", list(list(two(share), 3, max_polygon_vertices, "vertices")),
       "In units of a tile."},
      {"lines", list(list(two(share), 2, max_polygon_vertices, "points")), "In units of a tile."},
  });
  const Format shaped = record({
      {"kinds", list(kind, 0, levels::max_tile_kinds, "kinds"), "The shapes that cells have.",
       required},
      {"runs", text(), "Pairs of a length and a kind, row by row. Kinds count from 1; 0 is none.",
       required},
      {"placed", whole(0, levels::max_tiles), "The count of solid tiles.", required},
  });
  return record({
      {"tile_size", either(positive(), two(positive())),
       "One number or [width, height]. Default: a level's own, or else 32."},
      {"rows", list(text()), "Row 0 first. # and the digits 1 to 9 are solid."},
      {"legend", {.kind = Kind::map, .parts = {tile}}, "What other marks of the rows stand for."},
      {"columns", whole(1, levels::max_tiles), "The width of a map that is given as runs."},
      {"runs", text(), "The lengths of empty and solid runs in turn, row by row."},
      {"first_cell", two(number()), "The [column, row] where rows or runs start. Default: [0, 0]."},
      {"shaped", shaped, "How a recording keeps the shapes of a level's tiles."},
      {"tiled", text(),
       "A map of Tiled as XML or JSON, or one layer as CSV, relative to this file."},
      {"ldtk", text(), "A project of LDtk, relative to this file."},
      {"level", text(), "The LDtk project's level, if it has more than one."},
      {"layer", either(text(), list(text(), 1, 1000, "layers")),
       "The tile or IntGrid layers, if the level has more than one."},
      {"solid", solid, "Which tiles of those layers are solid. Default: all."},
      {"objects", either(text(), list(text())),
       "Object layers of Tiled. Each object becomes the body LAYER#ID."},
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
      {"joint_break", text(),
       "When a joint of this name, or one on a body of this name or group, breaks."},
  });
}

Key action_body() {
  return {"body", text(), "A body's name, or $a or $b of the trigger.", required};
}

Format set_action() {
  std::vector<Key> all{
      action_body(),
      {"position", script_point(), "The new position."},
      {"angle", number(), "The new angle."},
      {"velocity", vector(), "The new velocity."},
      {"spin", number(), "The new spin."},
  };
  for (const char* const name : {"type", "mass", "material", "group", "ignore", "sensor",
                                 "gravity_scale", "fixed_rotation", "surface_velocity"}) {
    all.push_back({name, find_body_key(name)->key.format,
                   "As for a body. What is left out keeps its value."});
  }
  return record(std::move(all));
}

Format script_entry() {
  const Key target = action_body();
  const Format impulse = record({
      target,
      {"impulse", vector(), "The change of momentum.", required},
      {"point", script_point(), "A world point. Default: the centroid."},
  });
  const Format force = record({
      target,
      {"force", vector(), "The new force. Default: [0, 0]."},
      {"torque", number(), "The new torque. Default: 0."},
  });
  const Format split = record({
      target,
      {"point", script_point(), "A world point on the line. Default: the centroid."},
      {"direction", vector(), "Of the line. Default: a seeded one."},
  });
  const Format motor = record({
      {"joint", text(), "The name of a joint with a motor, or of a target.", required},
      {"speed", number(), "The motor's new speed."},
      {"max_torque", non_negative(), "The new strength of a hinge's or a wheel's motor."},
      {"max_force", non_negative(), "The new strength of a slider's motor, or of a target."},
      {"target", script_point(), "Where a target now pulls to."},
  });
  const Format cast = record({
      {"name", text(), "Its key in the report's casts. Default: cast."},
      {"from", script_point(), "Where it starts.", required},
      {"to", script_point(), "Where it ends.", required},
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
      {"spawn", spawned_body(), "Adds a body."},
      {"remove", text(), "Removes the body of this name."},
      {"set", set_action(), "Moves a body, or changes its motion or what it is."},
      {"motor", motor, "Changes a motor or a target."},
      {"cast", cast, "Reports the first hit of a ray or a shape."},
      {"tamper", tamper, "Changes a body off the books, to prove that a gate can fail."},
      {"force", force, "Replaces the force and the torque that act on a body in every step."},
      {"join", joint(script_point()), "Adds a joint, with anchors as the bodies stand then."},
      {"unjoin", text(), "Removes the joint of this name."},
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
      {"bodies", list(varied(body()), 0, max_bodies, "bodies"), "Bodies, one by one."},
      {"populations", list(population()), "Many bodies, placed at random without overlap."},
      {"joints", list(joint(vector())), "Jointed bodies do not collide, unless the joint says so."},
      {"tilemap", tile_map(), "A grid of solid tiles."},
      {"game", game(), "Rules that act on the world each step."},
      {"script", list(varied(script_entry())), "Actions, by step or by trigger."},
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
