#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "audit/audit_options.hpp"
#include "audit/body_memory.hpp"
#include "audit/groups.hpp"
#include "audit/remedies.hpp"
#include "checks/run_report.hpp"

namespace invar2d::harness {

/// The checks that compare one step of a trace with the next.
class TraceGates {
 public:
  TraceGates(const AuditOptions& options, const StaticBodies& statics);

  /// `steps.before` is empty.
  StepErrors judge_first(const StepPair& steps);
  /// `whole` has the books of all bodies.
  StepErrors judge(const StepPair& steps, Balance whole);
  /// For a step that cannot be judged.
  void forget() { memories_ = {}; }

  [[nodiscard]] std::vector<CheckResult> checks(const TraceColumns& columns) const;
  [[nodiscard]] std::uint64_t splits() const { return splits_; }
  /// How much of the trace was excused at walls and static bodies.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  /// For each quantity, the group that misses by most in a step.
  using Worsts = std::array<Miss, all_quantities.size()>;

  [[nodiscard]] double judged_error(const Imbalance& imbalance, Quantity quantity) const;
  [[nodiscard]] FailedStep failed(const StepPair& steps);
  void need_tracks(const StepPair& steps);
  RelativeErrors judge_whole(const StepPair& steps, Balance& whole);
  StepErrors judge_groups(const StepPair& steps);
  void keep_books(const Group& group, const StepPair& steps, Worsts& worst);
  void judge_families(const StepPair& steps);
  void judge_motion(const StepPair& steps, const Breach& breach);
  void judge_tunnelling(const StepPair& steps, const Breach& breach);

  const AuditOptions& options_;
  const StaticBodies& statics_;
  std::array<CheckResult, all_quantities.size()> residuals_;
  std::array<CheckResult, all_quantities.size()> family_checks_;
  CheckResult motion_;
  CheckResult tunnelling_;

  // Of the step that is being judged.
  std::vector<BodySet> families_;
  StepTracks tracks_;
  bool has_tracks_ = false;

  GroupFinder groups_;
  BodyMemories memories_;
  std::uint64_t changes_ = 0;
  std::uint64_t splits_ = 0;
  std::uint64_t supported_splits_ = 0;
  std::uint64_t body_steps_ = 0;
  std::uint64_t supported_body_steps_ = 0;
};

}  // namespace invar2d::harness
