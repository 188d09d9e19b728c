#pragma once

#include <cstdint>
#include <functional>
#include <invar2d/world.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/document.hpp"
#include "io/json.hpp"
#include "scenario/draws.hpp"
#include "scenario/script.hpp"

// File → checked description → world. Whatever is wrong with the input is an `InputError`.

namespace invar2d::harness {

inline constexpr std::uint64_t scenario_version = 1;
inline constexpr std::uint64_t max_bodies = 10'000'000;

struct PopulationPlan;
namespace levels {
struct TileDrawings;
}

struct ListedBody {
  BodyDef def;
  Value source;
  bool is_object = false;  ///< of a level, so that its source is in no document of the user's
};

/// Its members are drawn and placed when the world is built.
struct Population {
  std::string name;
  std::uint64_t count = 0;
  std::shared_ptr<const PopulationPlan> plan;
  Value source;
};

struct GameChoice {
  std::string rules;  ///< in lower case; whether such rules exist is not yet known
  /// The whole `game` object, "rules" included, with its other keys unchecked.
  Value parameters;
};

/// Copies share the document, which keeps every `Value` in them alive.
struct Scenario {
  std::string name;
  std::string description;
  std::uint64_t steps = 600;
  WorldDef world;  ///< with the seed, dt, default material, pairs and tile map
  std::map<std::string, Shape> shapes;
  // These three are in the natural order of their names.
  std::vector<ListedBody> bodies;
  std::vector<Population> populations;
  std::vector<ListedJoint> joints;
  std::optional<GameChoice> game;
  std::vector<ScriptEntry> script;  ///< in the order written
  /// The entries of `script` that join, by the names that they give.
  std::multimap<std::string, std::size_t, std::less<>> joins;
  std::vector<Check> checks;
  std::vector<MustFail> must_fail;
  DrawnNumbers drawn;

  std::uint64_t solid_tiles = 0;
  /// Of a level's tiles; null for plain rows or runs.
  std::shared_ptr<const levels::TileDrawings> tile_drawings;
  /// A level's objects, as a list of bodies under "objects"; null if it takes none.
  std::shared_ptr<const Document> objects;
  /// The files that were read: the scenario's own unless it is built in, and those of its level.
  std::vector<std::string> files;
  /// What is allowed but looks like a mistake, each with its place. For standard error.
  std::vector<std::string> warnings;
  /// Its `file()` is the path or built-in name as it was given.
  std::shared_ptr<const Document> document;
  /// The nudge that its bodies get as the world is built, or 0. No document holds it.
  std::uint64_t nudge = 0;
  /// Loads it anew. Only if a --set has put one seed's populations into `document`.
  std::function<Scenario(std::uint64_t seed)> with_seed;
};

struct Overrides {
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> steps;
  /// Each "PATH=VALUE", applied in order. `seed` and `steps` win over them.
  std::vector<std::string> sets;
};

/// `source` is a path, or else the name of a built-in scenario.
[[nodiscard]] Scenario load_scenario(const std::string& source, const Overrides& overrides = {});
/// From JSON text. Messages call it `file`, and a level is looked for beside `file`.
[[nodiscard]] Scenario parse_scenario(std::string text, const std::string& file,
                                      const Overrides& overrides = {},
                                      Document::Places places = Document::Places::lines);
/// From a document such as `resolved` gives, edited or not.
[[nodiscard]] Scenario scenario_from_json(const Json& json, const std::string& file,
                                          const Overrides& overrides = {});
/// As if loaded with another seed. May be called from many threads at once.
[[nodiscard]] Scenario reseeded(const Scenario& scenario, std::uint64_t seed);

/// A document that needs no other file and gives the same results: overrides applied, a level
/// inlined, keys and choices in lower case, numbers unquoted. It always has "version", "name",
/// "seed" and "steps", and every body and population has its "name".
[[nodiscard]] Json resolved(const Scenario& scenario);
/// `resolved`, with every member of a population as a plain body, and every range as its draw.
/// The results keep their bits.
[[nodiscard]] Json spelled_out(const Scenario& scenario);

/// Each name has the last joint that was given it, which may be gone.
using JointNames = std::map<std::string, JointId>;

/// The joints that can have this name: a listed one, and those of the script's `join` actions.
[[nodiscard]] std::vector<const JointDef*> joints_called(const Scenario& scenario,
                                                         std::string_view name);
/// Says that no joint has this name, and which have one like it.
[[nodiscard]] std::string no_such_joint(const Scenario& scenario, const std::string& name);

struct BuiltWorld {
  World world;
  JointNames joints;
};

/// Places the populations, spawns all bodies in the natural order of their names, adds the joints
/// and opens the books.
[[nodiscard]] BuiltWorld build_world(const Scenario& scenario, WorldOptions options = {});

}  // namespace invar2d::harness
