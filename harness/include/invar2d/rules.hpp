#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <invar2d/random.hpp>
#include <invar2d/world.hpp>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A game is one class derived from `Rules`. docs/own-game.md shows a whole one. `Setup` and
// `Fields` are there to be called, not derived from: later versions may add to them.

namespace invar2d {

/// A key, button or axis that a game has declared with `Setup::action`.
struct Action {
  std::size_t index = 0;
};

/// How `--input random` uses an action: the mean number of steps that it stays down, and up.
struct BotHabit {
  double held_steps = 20;
  double idle_steps = 20;
};

/// What the actions hold in this step and held in the one before, by `Action::index`.
struct Input {
  std::span<const double> now;
  std::span<const double> before;

  [[nodiscard]] double value(Action action) const { return now[action.index]; }
  [[nodiscard]] bool held(Action action) const { return value(action) != 0; }
  [[nodiscard]] bool pressed(Action action) const {
    return held(action) && before[action.index] == 0;
  }
  [[nodiscard]] bool released(Action action) const {
    return !held(action) && before[action.index] != 0;
  }
};

/// The values that a parameter may take, both ends included.
struct Range {
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
};

/// What a game's constructor declares its actions to, and reads its parameters from. Parameters
/// are the keys of the scenario's `game` object. A wrong value, or a key that the constructor
/// never asks for, is refused with its place in the file.
class Setup {
 public:
  virtual ~Setup() = default;

  virtual Action action(std::string_view name, const BotHabit& habit = {}) = 0;

  virtual double number(std::string_view key, double fallback, const Range& range = {}) = 0;
  virtual int integer(std::string_view key, int fallback, const Range& range = {}) = 0;
  virtual bool flag(std::string_view key, bool fallback) = 0;
  virtual std::string text(std::string_view key, std::string_view fallback) = 0;
  /// A shape, or the name of one of the scenario's `shapes`.
  virtual Shape shape(std::string_view key, const Shape& fallback) = 0;
  /// Written like a body's `split`. Keys that are left out keep the fallback's values.
  virtual SplitRule split_rule(std::string_view key, const SplitRule& fallback) = 0;
  /// The name of one of the scenario's bodies, which must be of this type.
  virtual std::string body_name(std::string_view key, std::string_view fallback, BodyType type) = 0;
  /// For what a range cannot say, such as a minimum above a maximum.
  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;

  [[nodiscard]] virtual const WorldDef& world() const = 0;
  /// The scenario's `shapes`, in the order of their names.
  [[nodiscard]] virtual std::vector<Shape> shapes() const = 0;
};

/// Visits a game's state, to hash, save, restore, compare or report it. The report's `game` shows
/// numbers, flags and vectors, and the length of each list.
class Fields {
 public:
  virtual ~Fields() = default;

  virtual void field(std::string_view name, double& value) = 0;
  virtual void field(std::string_view name, std::int64_t& value) = 0;
  virtual void field(std::string_view name, bool& value) = 0;
  virtual void field(std::string_view name, Vec2& value) = 0;
  virtual void field(std::string_view name, Random& value) = 0;
  virtual void field(std::string_view name, BodyId& value) = 0;

  void field(std::string_view name, int& value) {
    std::int64_t wide = value;
    field(name, wide);
    value = static_cast<int>(wide);
  }

  void field(std::string_view name, JointId& value) {
    BodyId handle{value.index, value.generation};
    field(name, handle);
    value = {handle.index, handle.generation};
  }

  /// A list of any of these, or of records that have a member `void state(Fields&)`.
  template <typename Item>
  void field(std::string_view name, std::vector<Item>& items) {
    items.resize(begin_list(name, items.size()));
    for (Item& item : items) {
      if constexpr (requires { item.state(*this); }) {
        item.state(*this);
      } else {
        field("", item);
      }
      next_item();
    }
    end_list();
  }

 private:
  /// Returns the length that the list is to have.
  virtual std::size_t begin_list(std::string_view name, std::size_t length) = 0;
  virtual void next_item() = 0;
  virtual void end_list() = 0;
};

/// A line through points in world coordinates, for a viewer to draw beside the bodies.
struct Figure {
  std::vector<Vec2> points;
  bool closed = false;
};

/// The rules of a game. Each step runs the script, `before_step`, the physics, `after_step` and
/// the audit, in that order. A script may remove any body, so ask `World::exists` before you use
/// a handle that you have kept.
class Rules {
 public:
  virtual ~Rules() = default;

  /// Names every member that changes during a run. `--sync-test` finds one that is left out.
  virtual void state(Fields& fields) = 0;

  /// Called once, when the scenario's bodies are there. The books open after it.
  virtual void start(World& /*world*/) {}
  /// Return false to have the world stand still in this step; `after_step` is then skipped too.
  virtual bool before_step(World& /*world*/, const Input& /*input*/) { return true; }
  /// `World::pending_events` has what the step has brought so far.
  virtual void after_step(World& /*world*/, const Input& /*input*/) {}

  /// What the game shows that is no body, such as bullets.
  [[nodiscard]] virtual std::vector<Figure> figures(const World& /*world*/) const { return {}; }
};

/// A game that a scenario can name in `"game": {"rules": NAME}`.
struct GameType {
  std::string name;
  std::function<std::unique_ptr<Rules>(Setup&)> make;
};

template <std::derived_from<Rules> Game>
[[nodiscard]] GameType game_type(std::string name) {
  return {std::move(name), [](Setup& setup) { return std::make_unique<Game>(setup); }};
}

}  // namespace invar2d
