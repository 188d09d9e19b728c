#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "verify/verdict.hpp"

// Whether a scenario's checks say something about the physics, or only about one run.

namespace invar2d::harness {

struct VerifyOptions {
  std::size_t threads = 1;  ///< runs at once, each of which holds two worlds
  /// The share of the work that is done. Called from any thread, but from one at a time.
  std::function<void(double share)> on_progress;
  /// For each of the scenario's steps, how far `all_variants[variant]` is from its own run. Calls
  /// for different variants may overlap.
  std::function<void(std::size_t variant, std::uint64_t step, double distance)> on_distance;
};

struct VerifyResult {
  RunReport base;  ///< of the scenario as it is
  std::span<const Variant> variants;
  std::optional<std::uint64_t> horizon;
  std::vector<CheckVerdict> checks;
  std::vector<std::string> notes;  ///< what was left untried or not counted, and why
  double seconds = 0;

  [[nodiscard]] std::size_t holding() const;
  [[nodiscard]] bool passed() const { return holding() == checks.size(); }
};

/// Throws what `run` does for the scenario as it is. A variant that cannot go on is a finding.
[[nodiscard]] VerifyResult verify(const RunSpec& spec, const VerifyOptions& options = {});

[[nodiscard]] Json verify_json(const VerifyResult& result);

}  // namespace invar2d::harness
