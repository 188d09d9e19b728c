#pragma once

#include <cstdint>
#include <invar2d/world.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checks/gate.hpp"
#include "checks/run_report.hpp"
#include "checks/subject.hpp"
#include "rules/game.hpp"
#include "scenario/scenario.hpp"
#include "session/input_source.hpp"

namespace invar2d::harness {

class Director;

/// A script entry that has been set off, and acts before the next step.
struct Firing {
  std::size_t entry = 0;
  BodyId a;
  BodyId b;
  Vec2 point{0, 0};
};

/// All that a session's future depends on, but for its scenario and input.
struct SessionState {
  Snapshot world;
  std::vector<std::uint8_t> game;
  std::vector<double> held;
  std::vector<Firing> firings;
  std::vector<CastResult> casts;
  GateState gate;
  /// Nothing in a stored state from before scripts could make joints.
  std::optional<JointNames> joints;
};

/// A scenario in play: its world, game, held actions, script and checks. Sessions share nothing
/// that changes, so many may run at once.
class Session final : public Subject {
 public:
  /// The scenario must outlive the session. Turns `options.contact_events` on if the scenario
  /// needs them. A check of a metric that does not exist is an `InputError`.
  Session(const Scenario& scenario, const InputSource& input, std::span<const GameType> games,
          WorldOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  /// Input, script, the game's rules around the physics, audit, triggers, checks.
  void step();
  /// With this input in place of the source's. It must last as long as `last_input` is read.
  void step(std::span<const ActionChange> input);
  void save(SessionState& state) const;
  /// Throws `Error` if the state is not of this scenario.
  void restore(const SessionState& state);

  [[nodiscard]] const Scenario& scenario() const override { return scenario_; }
  [[nodiscard]] const World& world() const override { return built_.world; }
  [[nodiscard]] Rules* rules() const override { return game_.rules.get(); }
  [[nodiscard]] std::span<const CastResult> casts() const override;
  [[nodiscard]] std::uint64_t hash() const override;
  /// The game's, then those that only triggers know.
  [[nodiscard]] std::span<const DeclaredAction> actions() const { return game_.actions; }
  /// What each action holds.
  [[nodiscard]] std::span<const double> held() const { return held_; }
  /// 0 if nothing is held.
  [[nodiscard]] std::uint64_t held_hash() const;
  /// What the input gave in the last step.
  [[nodiscard]] std::span<const ActionChange> last_input() const { return last_input_; }
  [[nodiscard]] const Gate& gate() const { return *gate_; }
  [[nodiscard]] const JointNames& named_joints() const override { return built_.joints; }

 private:
  const Scenario& scenario_;
  Game game_;
  BuiltWorld built_;
  InputFeed feed_;
  std::vector<double> held_;
  std::vector<double> held_before_;
  std::vector<std::uint64_t> action_keys_;  ///< hashes of their names
  std::span<const ActionChange> last_input_;
  std::unique_ptr<Director> director_;
  std::unique_ptr<Gate> gate_;
};

/// The actions of the scenario's game and triggers, as `Session::actions` has them.
[[nodiscard]] std::vector<std::string> action_names(const Scenario& scenario,
                                                    std::span<const GameType> games);

/// The hashed fields whose bits differ: bodies, the rest of the world, held actions, the game.
[[nodiscard]] std::vector<Difference> differences(const Session& a, const Session& b);

}  // namespace invar2d::harness
