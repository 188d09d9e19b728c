#pragma once

#include <cstdint>
#include <invar2d/world.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "games/game.hpp"
#include "run/input_source.hpp"
#include "run/report.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {

class Director;
class Gate;

/// A script entry that has been set off, and acts before the next step.
struct Firing {
  std::size_t entry = 0;
  BodyId a;
  BodyId b;
};

/// What one check remembers of the steps so far.
struct CheckMemory {
  std::uint64_t events = 0;  ///< counted, for an `events.*` metric
  std::uint64_t named = 0;   ///< bit k: a body has had the metric's unproven name k
  bool seen = false;         ///< `value` holds something
  bool failing = false;
  std::uint64_t since = 0;  ///< the steps that had run when it began to fail
  double value = 0;
  std::string text;
};

/// All that a session's future depends on, but for its scenario and input.
struct SessionState {
  Snapshot world;
  std::vector<std::uint8_t> game;
  std::vector<double> held;
  std::vector<Firing> firings;
  std::vector<CastResult> casts;
  std::vector<CheckMemory> checks;
};

/// A scenario in play: its world, game, held actions, script and checks. Sessions share nothing
/// that changes, so many may run at once.
class Session {
 public:
  /// The scenario must outlive the session. Turns `options.contact_events` on if the scenario
  /// needs them. A check of a metric that does not exist is an `InputError`.
  Session(const Scenario& scenario, const InputSource& input, std::span<const GameType> games,
          WorldOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Input, script, the game's rules around the physics, audit, triggers, checks.
  void step();
  [[nodiscard]] std::uint64_t steps() const { return built_.world.steps(); }
  /// Of the world, the held actions and the game.
  [[nodiscard]] std::uint64_t hash() const;

  void save(SessionState& state) const;
  /// Throws `Error` if the state is not of this scenario.
  void restore(const SessionState& state);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const World& world() const { return built_.world; }
  /// Null if the scenario has no game.
  [[nodiscard]] Rules* rules() const { return game_.rules.get(); }
  /// The game's, then those that only triggers know.
  [[nodiscard]] std::span<const DeclaredAction> actions() const { return game_.actions; }
  /// What each action holds.
  [[nodiscard]] std::span<const double> held() const { return held_; }
  /// What the input gave in the last step.
  [[nodiscard]] std::span<const ActionChange> last_input() const { return last_input_; }
  [[nodiscard]] std::span<const CastResult> casts() const;
  [[nodiscard]] const Gate& gate() const { return *gate_; }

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

/// Looks at every body, if the world lets them sleep.
[[nodiscard]] std::uint64_t count_asleep(const World& world);

/// Who a body of the last step's events is, even if it has gone since.
struct Identity {
  const std::string& name;
  const std::string& group;

  [[nodiscard]] bool is(const std::string& name_or_group) const {
    return name == name_or_group || group == name_or_group;
  }
};
[[nodiscard]] Identity identify(const World& world, BodyId body);

/// Whether `name` is `ancestor`, or one of its fragments.
[[nodiscard]] bool descends_from(std::string_view name, std::string_view ancestor);

}  // namespace invar2d::harness
