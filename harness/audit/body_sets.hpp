#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audit/balance.hpp"

// The rows of two steps, sorted into the smallest sets whose books can be kept apart.

namespace invar2d::harness {

/// A body by itself, or a parent with its fragments. It points into the two steps.
struct BodySet {
  std::vector<std::string_view> ids;  ///< a parent comes first
  std::vector<Track> tracks;          ///< of all its rows; only its head's may have both ends
  Balance balance;
  Surroundings surroundings;
  /// The body appeared or vanished with no event and no parent to say why.
  bool is_unannounced = false;
  /// If the trace has the moment of the split: the parent's removal as a start, and the fragments'
  /// spawns as ends. `balance` is then theirs.
  std::vector<Track> moment;
  std::vector<const TraceRow*> fragments;  ///< their rows

  [[nodiscard]] Imbalance imbalance() const { return balance.imbalance(surroundings); }
};

struct StepPair {
  const TraceStep& before;
  const TraceStep& after;
  Surroundings surroundings;
  const std::string& file;
  const TraceColumns& columns;
};

/// The splits that the later step shows. A parent that never had a row is an `InputError`.
[[nodiscard]] std::vector<BodySet> families(const StepPair& steps);
/// The families, and every other body alone.
[[nodiscard]] std::vector<BodySet> all_body_sets(const StepPair& steps);

}  // namespace invar2d::harness
