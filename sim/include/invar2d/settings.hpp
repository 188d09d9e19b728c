#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <invar2d/laws.hpp>
#include <invar2d/math.hpp>
#include <invar2d/tile_map.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace invar2d {

/// Goes up with every change that alters a result.
inline constexpr std::uint32_t physics_revision = 2;

/// Walls and the torus span [0, size.x] × [0, size.y].
enum class Boundary : std::uint8_t { open, walls, wrap };

/// The potential −constant·m₁m₂/√(r² + softening²) between all dynamic bodies. Not on a torus.
struct Attraction {
  double constant = 1;
  double softening = 0;
};

/// The material of contacts between two groups, which overrides the bodies' own. "walls" and
/// "tiles" are groups too. Of two entries that set a value for the same groups, the first counts.
struct PairMaterial {
  std::array<std::string, 2> groups;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> rolling_resistance;
};

/// What a world is. Fixed for its life.
struct WorldDef {
  std::uint64_t seed = 0;  ///< of the draws that splits make
  double dt = 1.0 / 60;
  Boundary boundary = Boundary::open;
  Vec2 size{480, 360};
  Vec2 gravity{0, 0};
  std::optional<Attraction> attraction;
  /// The default material of bodies, walls and tiles.
  double density = 1;
  double restitution = 1;
  double friction = 0;
  std::vector<PairMaterial> pairs;
  /// Shared, so it must not change while a world has it. A torus has the part within its bounds.
  std::shared_ptr<const TileMap> tiles;
  /// Stops each island that has been at rest for half a second, until something disturbs it.
  bool sleep = false;
  double rolling_resistance = 0;  ///< of the default material
};

/// How pairs that may touch are found. `automatic` chooses by how the bodies lie.
enum class BroadPhase : std::uint8_t { automatic, brute, grid, sweep, tree };

/// Calls `task(k)` once for each k below `count`, on any threads, and returns when all are done.
using ParallelFor =
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

/// How a world is computed and watched. No option changes a result.
struct WorldOptions {
  BroadPhase broad_phase = BroadPhase::automatic;
  bool simd = true;            ///< if off, one lane at a time
  ParallelFor parallel_for;    ///< one thread if empty
  bool contact_events = true;  ///< if off, `Events::contacts` stays empty, which saves time
  bool body_books = false;     ///< for `World::body_books` and `World::transfers`
  /// Seconds from any origin, for `World::stage_seconds`. The library has no clock of its own.
  std::function<double()> stopwatch;
  LawMode laws = LawMode::off;  ///< for `Ledger::laws`, `StepAudit::laws` and `World::law_finding`
};

/// Exact counts of work. They do not depend on the CPU, `simd` or threads. The counts of checks do
/// depend on the broad phase, which also starts afresh after a restore.
struct Counters {
  std::uint64_t body_steps = 0;     ///< dynamic bodies, summed over steps
  std::uint64_t pair_checks = 0;    ///< pairs whose bounds were compared
  std::uint64_t narrow_checks = 0;  ///< pairs whose shapes were compared
  std::uint64_t contacts = 0;       ///< touching pairs, summed over steps
  std::uint64_t impacts = 0;        ///< bounces
  std::uint64_t body_substeps = 0;  ///< dynamic bodies, summed over the substeps that each took
  std::uint64_t solver_rows = 0;    ///< constraint rows, summed over every pass on them
};

/// Where the time of all steps so far went.
struct StageSeconds {
  double integrate = 0;
  double broad_phase = 0;
  double narrow_phase = 0;
  double impacts = 0;  ///< those of fast bodies too
  double solver = 0;   ///< resting contacts and joints
  double ledger = 0;
};

}  // namespace invar2d
