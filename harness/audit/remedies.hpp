#pragma once

#include <span>
#include <string>

#include "audit/audit_options.hpp"
#include "audit/body_sets.hpp"
#include "audit/trace_laws.hpp"

// What a failure says: what happened, and the flag or column that would explain it if it is right.

namespace invar2d::harness {

struct FailedStep {
  const StepPair& steps;
  std::span<const Track> all_tracks;
  const AuditOptions& options;
  bool is_first_change = false;  ///< of the trace
};

/// `books` are the tracks whose balance missed, and `blamed` the ids among them that explain it.
[[nodiscard]] std::string residual_note(const FailedStep& failed, Quantity quantity,
                                        const Amounts& excess, std::span<const Track> books,
                                        std::span<const std::string> blamed);
[[nodiscard]] std::string split_note(const FailedStep& failed, Quantity quantity,
                                     const Imbalance& imbalance, const BodySet& family);
[[nodiscard]] std::string motion_note(const FailedStep& failed, const Breach& breach);
[[nodiscard]] std::string tunnelling_note(const AuditOptions& options, const Breach& breach);

}  // namespace invar2d::harness
