#pragma once

#include <span>
#include <string>

#include "audit/audit_options.hpp"
#include "audit/body_sets.hpp"
#include "audit/position_laws.hpp"

// What a failure says: what happened, and the flag or column that would explain it if it is right.

namespace invar2d::harness {

struct FailedStep {
  const StepPair& steps;
  std::span<const Track> all_tracks;
  const StaticBodies& statics;
  const AuditOptions& options;
  bool is_first_change = false;  ///< of the trace
};

/// Books that do not close.
struct Miss {
  double error = 0;
  Amounts excess;
  std::span<const Track> tracks;
};

/// `blamed` are the ids among the tracks that explain it.
[[nodiscard]] std::string residual_note(const FailedStep& failed, Quantity quantity,
                                        const Miss& miss, std::span<const std::string> blamed);
[[nodiscard]] std::string split_note(const FailedStep& failed, Quantity quantity,
                                     const Imbalance& imbalance, const BodySet& family);
[[nodiscard]] std::string motion_note(const FailedStep& failed, const Breach& breach);
[[nodiscard]] std::string tunnelling_note(const AuditOptions& options, const Breach& breach);

}  // namespace invar2d::harness
