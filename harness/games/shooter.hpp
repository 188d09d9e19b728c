#pragma once

#include <invar2d/rules.hpp>
#include <string>
#include <string_view>
#include <vector>

// What the wave and the dodger share: a ship, a gun and rocks.

namespace invar2d::harness {

inline constexpr std::string_view ship_name = "ship";
/// Every body in this group is a rock, also one that the scenario brings.
inline constexpr std::string_view rock_group = "rocks";
/// A ship's nose is its own +x, and y points down.
inline constexpr double facing_up = -1.5707963267948966;

inline constexpr Range amount_range{0, 1e9};
inline constexpr Range size_range{1e-6, 1e9};
inline constexpr Range count_range{1, 1e6};

struct ShipActions {
  Action left;
  Action right;
  Action thrust;
  Action fire;
  Action restart;
};

[[nodiscard]] ShipActions declare_ship_actions(Setup& setup);

/// 1 while only `right` is held, and −1 while only `left` is.
[[nodiscard]] double steering(const Input& input, Action left, Action right);

/// Reads the parameters min_NAME and max_NAME.
[[nodiscard]] Range read_interval(Setup& setup, const std::string& name, const Range& fallback,
                                  const Range& allowed);
[[nodiscard]] Range read_whole_interval(Setup& setup, const std::string& name,
                                        const Range& fallback, const Range& allowed);

/// The whole steps that cover a time. Timers count steps, as a sum of dt would miss its mark.
[[nodiscard]] int steps_in(double seconds, double dt);

/// Counts down to 0, and stays there.
void count_down(int& steps);

struct Gun {
  int reload_steps = 0;

  /// Call once a step. True for a shot: the first at once, and then one every `period_steps`.
  bool fires(bool trigger, int period_steps);
};

[[nodiscard]] Vec2 heading(double angle);
/// Into [0, size] on each axis.
[[nodiscard]] Vec2 wrapped_point(const Vec2& point, const Vec2& size);

[[nodiscard]] std::vector<BodyId> all_rocks(const World& world);
void remove_all_rocks(World& world);
/// "rock#N" for the next free N, counted in `serial`.
[[nodiscard]] std::string next_rock_name(const World& world, int& serial);

/// The body named "ship", or else a new one from `def`.
[[nodiscard]] BodyId find_or_spawn_ship(World& world, const BodyDef& def);
/// Puts the ship at rest where `def` starts it. One that is gone comes back.
void reset_ship(World& world, BodyId& ship, const BodyDef& def);

}  // namespace invar2d::harness
