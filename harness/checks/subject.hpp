#pragma once

#include <cstdint>
#include <invar2d/rules.hpp>
#include <invar2d/world.hpp>
#include <span>

#include "checks/mentions.hpp"
#include "checks/roll_call.hpp"
#include "checks/run_report.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// What metrics and checks read of a run.
class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual const Scenario& scenario() const = 0;
  [[nodiscard]] virtual const World& world() const = 0;
  /// Null if the scenario has no game.
  [[nodiscard]] virtual Rules* rules() const = 0;
  [[nodiscard]] virtual std::span<const CastResult> casts() const = 0;
  [[nodiscard]] virtual const JointNames& named_joints() const = 0;
  /// Of the world, the held actions and the game.
  [[nodiscard]] virtual std::uint64_t hash() const = 0;

  [[nodiscard]] std::uint64_t steps() const { return world().steps(); }

  // These are worked out when first asked for in a step.
  [[nodiscard]] const RollCall& roll_call() const {
    return roll_call_ ? *roll_call_ : roll_call_.emplace(scenario(), world());
  }
  [[nodiscard]] StepMentions& mentions() const {
    return mentions_ ? *mentions_ : mentions_.emplace();
  }

 protected:
  void forget_step() {
    roll_call_.reset();
    mentions_.reset();
  }

 private:
  mutable std::optional<RollCall> roll_call_;
  mutable std::optional<StepMentions> mentions_;
};

}  // namespace invar2d::harness
