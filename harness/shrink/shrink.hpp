#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "session/run.hpp"

namespace invar2d::harness {

struct ScenarioSize {
  std::uint64_t bodies = 0;   ///< those that the scenario lists; a game may bring more
  std::uint64_t entries = 0;  ///< of the script, inputs included
  std::uint64_t steps = 0;
};

struct ShrinkOptions {
  std::string metric;   ///< the check to keep failing; if empty, the one that failed first
  std::string command;  ///< the shell words that will run the result, for its `reproduce`
  std::uint64_t max_runs = 10'000;
  std::function<void(std::uint64_t runs)> on_progress;
};

struct ShrinkResult {
  std::string scenario;  ///< JSON that needs no other file
  CheckResult failure;   ///< as the small scenario shows it
  ScenarioSize before;
  ScenarioSize after;
  std::uint64_t runs = 0;
  /// False if `max_runs` or Ctrl-C ended the search; the result fails all the same.
  bool finished = true;
  double seconds = 0;
};

/// Cuts a failing run down until no single cut leaves it failing the same check, on the same side
/// of its limit. A run that does not fail is an `InputError`.
[[nodiscard]] ShrinkResult shrink(const RunSpec& spec, const ShrinkOptions& options = {});

}  // namespace invar2d::harness
