#pragma once

#include <cstdint>
#include <invar2d/rules.hpp>
#include <span>
#include <string>
#include <variant>
#include <vector>

// All that follows from a game's one `Rules::state`.

namespace invar2d::harness {

/// A portable form, the same on every machine.
[[nodiscard]] std::vector<std::uint8_t> save_game(Rules& rules);
/// Throws `Error`, and leaves the rules as they were, if the bytes are damaged or another game's.
void restore_game(Rules& rules, std::span<const std::uint8_t> bytes);

/// Chains onto `seed`, such as the world's hash.
[[nodiscard]] std::uint64_t hash_game(Rules& rules, std::uint64_t seed);

struct GameValue {
  std::string name;
  std::variant<bool, std::int64_t, double, Vec2> value;
};

/// The report's `game`, in the order declared.
[[nodiscard]] std::vector<GameValue> report_game(Rules& rules);

/// The fields whose bits differ, named like "game.bullets.2.position.x", with no body.
[[nodiscard]] std::vector<Difference> game_differences(Rules& a, Rules& b);

}  // namespace invar2d::harness
