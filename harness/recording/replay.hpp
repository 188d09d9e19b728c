#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/keyframe_gap.hpp"
#include "recording/mismatch.hpp"

namespace invar2d::harness {

struct ReplayOptions {
  std::vector<std::string> sets;  ///< those that the run's scenario has had since it was recorded
  bool bodies_only = false;       ///< the game's own state is left out
  /// In place of equal bits, bodies may be this far from each keyframe.
  std::optional<double> tolerance;
  bool from_the_start = false;  ///< and not from a keyframe
  std::string renew_command;    ///< for a failure to offer
};

/// The first step that came out differently.
struct FirstDifference {
  std::uint64_t step = 0;
  std::optional<Mismatch> mismatch;  ///< this run's state first; none in format 1
  Culprits culprits;
};

/// Runs a recording again, and verifies every step. What it finds is there for the other observers
/// by the time of their `end`.
class Replay final : private Observer {
 public:
  /// The recording must outlive it.
  explicit Replay(const Recording& recording, ReplayOptions options = {});

  /// `spec` comes from `recorded_run`. It begins at the last keyframe before `spec.observe_from`
  /// where that gives the same. The report has the check "diverged", or "keyframe_distance".
  [[nodiscard]] RunReport play(RunSpec spec, std::span<Observer* const> observers = {});

  [[nodiscard]] const Recording& recording() const { return recording_; }
  [[nodiscard]] const ReplayOptions& options() const { return options_; }
  [[nodiscard]] const std::optional<FirstDifference>& parting() const { return parting_; }
  /// At each keyframe from the parting on; at all for another physics revision or a tolerance.
  [[nodiscard]] const std::vector<KeyframeGap>& gaps() const { return gaps_; }
  [[nodiscard]] bool is_of_other_physics() const;
  /// What differs where the runs part.
  [[nodiscard]] std::string parting_text() const;

 private:
  void seeking(const Session& session) override { after_step(session); }
  void start(const Session& session) override { after_step(session); }
  void after_step(const Session& session) override;
  void add_verdicts(std::vector<CheckResult>& verdicts) const override;
  void add_warnings(std::vector<Warning>& warnings) const override;
  /// The recorded run got through, so an error is a difference from it.
  [[nodiscard]] OnError on_error() const override { return OnError::explains; }

  [[nodiscard]] const Keyframe* resumable_keyframe(const RunSpec& spec);
  void compare(const Session& session);
  void warn_of_tolerance(std::vector<Warning>& warnings) const;
  [[nodiscard]] std::string likely_cause() const;
  [[nodiscard]] CheckResult divergence_verdict() const;
  [[nodiscard]] CheckResult distance_verdict() const;

  const Recording& recording_;
  ReplayOptions options_;
  RecordedStates states_;
  bool has_game_ = false;
  std::uint64_t reached_ = 0;
  std::optional<FirstDifference> parting_;
  /// If no body differs at `parting_`, the first step in which some do.
  std::optional<FirstDifference> parting_of_bodies_;
  std::array<std::set<std::string>, 2> unshared_fields_;
  std::vector<KeyframeGap> gaps_;
};

}  // namespace invar2d::harness
