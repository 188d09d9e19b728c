#pragma once

#include <cstdint>
#include <invar2d/rules.hpp>
#include <invar2d/world.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A scenario in play under a host's own loop. docs/live-play.md shows a whole host.

namespace invar2d {

struct SessionOptions {
  std::vector<GameType> games;        ///< the host's own, beside the built-in ones
  std::optional<std::uint64_t> seed;  ///< in place of the scenario's
  std::vector<std::string> set;       ///< each "PATH=VALUE", as for --set
  std::string record;                 ///< the file to record to, if any
  /// The session decides `contact_events` and `body_books` itself, and turns both on.
  WorldOptions world{.laws = LawMode::automatic};
};

/// A gate or a check that has failed.
struct Failure {
  std::string metric;
  std::uint64_t step = 0;  ///< in which it first did
  std::vector<std::string> bodies;
  std::string message;  ///< one line with all that, and the cause if it is known
};

/// Steps as `invar2d run` does, with the host's actions in place of the script's timed presses.
/// Whatever goes wrong is an `Error`, but for the rules' own exceptions. After any from `step`,
/// restore the session or destroy it. One that was moved from can only be assigned to or destroyed.
class Session {
  struct Saved;

 public:
  /// A moment of one session, to roll back to. Copies share it.
  class State {
    friend class Session;
    std::shared_ptr<const Saved> saved_;
  };

  /// `scenario` is a path, the name of a built-in one, or the JSON itself.
  explicit Session(const std::string& scenario, SessionOptions options = {});
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// The names that the game and the scenario's triggers declare.
  [[nodiscard]] std::vector<std::string> actions() const;
  /// The action holds this value from the next step on: 1 for a key that is down, and 0 for up.
  void set_action(std::string_view name, double value);
  /// Also beyond the scenario's `steps`, but not from a state that is not finite.
  void step();

  [[nodiscard]] const World& world() const;
  /// Null if the scenario has no game.
  [[nodiscard]] const Rules* rules() const;
  [[nodiscard]] std::vector<Figure> figures() const;
  /// The report's `game`. A flag is 1 or 0, and a vector is NAME.x and NAME.y.
  [[nodiscard]] std::vector<std::pair<std::string, double>> game_values() const;
  /// Of the world, the held actions and the game: the report's `hash`.
  [[nodiscard]] std::uint64_t hash() const;
  /// What is allowed in the scenario, but looks like a mistake.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Those that no later step can undo, the best clue first.
  [[nodiscard]] std::vector<Failure> failures() const;

  [[nodiscard]] State save() const;
  /// The recording then holds only the steps that led to this state.
  void restore(const State& state);

  /// Ends the run and its recording, and returns what `check` will find in it, the checks of the
  /// end included. After it the session can only be read.
  std::vector<Failure> finish();

 private:
  struct Host;
  std::unique_ptr<Host> host_;
};

}  // namespace invar2d
