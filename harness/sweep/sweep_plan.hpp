#pragma once

#include <cstdint>
#include <invar2d/laws.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sweep/shard.hpp"

namespace invar2d::harness {

/// One --vary: a key of the scenario, and the values that it takes.
struct Axis {
  std::string path;
  std::vector<std::string> values;

  bool operator==(const Axis&) const = default;
};

/// Both ends are included.
struct SeedRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  bool operator==(const SeedRange&) const = default;
};

/// Which runs a sweep has. A variant is one value of each axis, with the last axis turning
/// fastest. Runs are numbered from 0: all seeds of the first variant, then those of the next.
struct SweepPlan {
  SeedRange seeds;
  std::vector<Axis> axes;
  Shard shard;

  // What is run.
  std::string scenario;     ///< its name
  std::string file;         ///< empty for a built-in scenario
  std::string fingerprint;  ///< of all that its results depend on, but for the seed
  std::uint64_t physics_revision = 0;
  LawMode laws = LawMode::off;
  std::vector<std::string> warnings;  ///< of the scenario, each once
  /// The shell words that repeat a run, but for its variant and seed. Older files lack them.
  std::string command;

  [[nodiscard]] std::uint64_t seed_count() const { return seeds.last - seeds.first + 1; }
  [[nodiscard]] std::uint64_t variant_count() const;
  [[nodiscard]] std::uint64_t run_count() const { return seed_count() * variant_count(); }
  [[nodiscard]] std::uint64_t seed_of(std::uint64_t run) const {
    return seeds.first + run % seed_count();
  }
  [[nodiscard]] std::uint64_t variant_of(std::uint64_t run) const { return run / seed_count(); }
  /// "PATH=VALUE" for each axis.
  [[nodiscard]] std::vector<std::string> settings(std::uint64_t variant) const;
  /// "seed 7", or "seed 7, steps=10".
  [[nodiscard]] std::string label(std::uint64_t run) const;

  /// A command for that whole run. Empty without `command`.
  [[nodiscard]] std::string reproduce(std::uint64_t run) const;

  [[nodiscard]] std::uint64_t shard_run_count() const;
  /// The number in the whole sweep of this shard's run `k`.
  [[nodiscard]] std::uint64_t shard_run(std::uint64_t k) const {
    return shard.index + k * shard.count;
  }
};

/// "A..B", or one seed.
[[nodiscard]] SeedRange parse_seeds(std::string_view text);
/// "PATH=V1,V2". Commas inside brackets or quotes belong to their value.
[[nodiscard]] Axis parse_axis(std::string_view text);
/// Throws `InputError` unless the plan's runs can be numbered.
void validate(const SweepPlan& plan);

/// How `found` is another sweep than `wanted`, as in "it has the seeds 1..9, not 1..20". Empty if
/// the two differ in the shard's index at most.
[[nodiscard]] std::string difference(const SweepPlan& found, const SweepPlan& wanted);

}  // namespace invar2d::harness
