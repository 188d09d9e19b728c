#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "rules/game.hpp"
#include "scenario/input_file.hpp"

namespace invar2d::harness {

/// Who presses the keys.
struct InputSource {
  enum class Kind : std::uint8_t {
    script,  ///< the scenario's timed presses and releases
    list,    ///< `changes`
    random,  ///< a bot that plays from the seed
  };
  Kind kind = Kind::script;
  std::shared_ptr<const std::vector<InputChange>> changes;  ///< in the order of their steps
  std::uint64_t stretch = 1;  ///< the steps of the run to one of the source

  [[nodiscard]] static InputSource listed(std::vector<InputChange> changes);
};

/// An `InputChange` whose action is an index into `Session::actions`.
struct ActionChange {
  std::uint64_t step = 0;
  std::size_t action = 0;
  double value = 0;
};

/// Gives each step's changes. What it gives depends on the source, the seed and the step alone.
class InputFeed {
 public:
  InputFeed(const InputSource& source, const Scenario& scenario,
            std::span<const DeclaredAction> actions);

  /// Lasts until the next call.
  [[nodiscard]] std::span<const ActionChange> changes_at(std::uint64_t step);

 private:
  /// One action under the bot's finger.
  struct Finger {
    Random random;
    BotHabit habit;
    bool down = false;
    std::uint64_t next_change = 0;
  };

  void restart_bot();
  void play_until(std::uint64_t step);

  std::uint64_t stretch_;
  std::vector<ActionChange> changes_;  ///< the bot adds to them as the run goes
  std::size_t cursor_ = 0;
  std::vector<Finger> fingers_;
  std::uint64_t forgotten_ = 0;  ///< the bot's changes before this step have been dropped
  std::uint64_t played_ = 0;     ///< it has made all those before this one
};

}  // namespace invar2d::harness
