#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/run.hpp"

// How work grows with the number of bodies.

namespace invar2d::harness {

inline constexpr std::uint64_t profile_version = 1;

inline constexpr std::array profiled_broad_phases{BroadPhase::brute, BroadPhase::grid,
                                                  BroadPhase::sweep, BroadPhase::tree,
                                                  BroadPhase::automatic};

/// One of ours, or none for the counts that another engine logged.
using ProfiledPhase = std::optional<BroadPhase>;

/// A broad phase's name, or "logged".
[[nodiscard]] std::string profiled_name(ProfiledPhase broad_phase);

/// Stands for what a table or a baseline does not say.
inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

/// One run, or the rows of a table that are of one size.
struct ProfileRow {
  ProfiledPhase broad_phase = BroadPhase::automatic;  ///< as asked for
  BroadPhase chosen = BroadPhase::automatic;          ///< at the end; never `automatic`
  std::uint64_t bodies = 0;  ///< the members of all populations; all bodies, if it is not scaled
  std::uint64_t hash = 0;
  // Exact, and the same on every machine.
  double pair_checks_per_step = 0;
  double narrow_checks_per_step = 0;
  double contacts_per_step = 0;
  double solver_rows_per_step = not_measured;
  double body_substeps_per_step = not_measured;

  double ns_per_step = 0;
  double ns_per_body_step = 0;
  std::array<double, 6> stage_ns_per_body_step{};  ///< in the order of `stage_names`
  double bytes = 0;  ///< of the heap, at the end; 0 if the C library does not tell
};

inline constexpr std::array<std::string_view, 6> stage_names{
    "integrate", "broad_phase", "narrow_phase", "impacts", "solver", "ledger"};

/// Something of a row that grows with the bodies.
struct GrowingMeasure {
  std::string_view name;
  double ProfileRow::*value;
  bool exact;
};

inline constexpr std::array<GrowingMeasure, 7> growing_measures{
    {{"pair_checks", &ProfileRow::pair_checks_per_step, true},
     {"narrow_checks", &ProfileRow::narrow_checks_per_step, true},
     {"contacts", &ProfileRow::contacts_per_step, true},
     {"time", &ProfileRow::ns_per_step, false},
     {"memory", &ProfileRow::bytes, false},
     {"solver_rows", &ProfileRow::solver_rows_per_step, true},
     {"body_substeps", &ProfileRow::body_substeps_per_step, true}}};

/// The k of c·bodiesᵏ that fits a broad phase best. There is none without two values above zero.
struct ProfileFit {
  ProfiledPhase broad_phase = BroadPhase::automatic;
  std::array<std::optional<double>, growing_measures.size()> exponents;
  std::array<std::optional<double>, stage_names.size()> stage_exponents;
};

/// From about this size on, `faster` takes less time than `slower`.
struct Crossover {
  BroadPhase faster = BroadPhase::automatic;
  BroadPhase slower = BroadPhase::automatic;
  double bodies = 0;
};

struct ProfileCase {
  ProfiledPhase broad_phase = BroadPhase::automatic;
  std::uint64_t bodies = 0;

  bool operator==(const ProfileCase&) const = default;
};

/// A gate's verdict on one value, which may be at most `limit`.
struct ProfileCheck {
  std::string metric;   ///< "hash", "exponent.pair_checks", "growth.contacts", …
  ProfileCase subject;  ///< `bodies` is 0 for an exponent
  double value = 0;
  double limit = 0;
  /// Of a growth: the count per step, and the baseline's.
  std::optional<std::array<double, 2>> counts;

  [[nodiscard]] bool passed() const { return value <= limit; }
};

struct Profile {
  std::string scenario;  ///< or the table's file
  std::uint64_t seed = 0;
  std::uint64_t steps = 0;
  LawMode laws = LawMode::off;       ///< bears on the times and the memory, and on no count
  std::vector<ProfileRow> rows;      ///< by broad phase, then by size
  std::vector<ProfileCase> skipped;  ///< `brute` would have taken too long
  std::vector<ProfileFit> fits;
  std::vector<Crossover> crossovers;
  std::vector<ProfileCheck> checks;
  std::vector<std::string> warnings;
  bool is_scaled = true;
  std::vector<ProfileRow> baseline_rows;  ///< those that were compared, in the order of `rows`

  [[nodiscard]] bool passed() const;
  /// The worst first: by the factor beyond their limits.
  [[nodiscard]] std::vector<ProfileCheck> failures() const;
  /// Whether it comes from a table, and so has no seed, hashes, contacts, stages or memory.
  [[nodiscard]] bool is_logged() const { return !rows.empty() && !rows.front().broad_phase; }
  /// Whether some row has this value.
  [[nodiscard]] bool measures(double ProfileRow::*value) const;
  /// Null if that case was not run.
  [[nodiscard]] const ProfileRow* find(const ProfileCase& wanted) const;
};

struct ProfilePlan {
  std::vector<std::uint64_t> sizes;  ///< rising, each once
  std::vector<BroadPhase> broad_phases;
  std::uint64_t steps = 0;
  bool is_scaled = true;  ///< if not, its one size is the scenario's own

  /// Decided by a count, so that every machine skips the same cases.
  [[nodiscard]] bool skips(const ProfileCase& wanted) const;
};

/// Runs the plan, fits the exponents, and checks that all broad phases gave the same world.
/// `progress` is told how many bodies have been stepped, of `planned_body_steps`.
[[nodiscard]] Profile run_profile(const RunSpec& spec, const ProfilePlan& plan,
                                  const std::function<void(std::uint64_t)>& progress = {});
/// At the start, of any type.
[[nodiscard]] std::uint64_t count_bodies(const RunSpec& spec);
[[nodiscard]] std::uint64_t planned_body_steps(const ProfilePlan& plan);

/// "grid at 1000 bodies"
[[nodiscard]] std::string describe(const ProfileCase& subject);

}  // namespace invar2d::harness
