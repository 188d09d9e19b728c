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
[[nodiscard]] std::uint64_t hash_word(std::uint64_t word, std::uint64_t seed);

/// One word for a field of a game, or for that field in all the items of a list.
struct FieldDigest {
  enum class Kind : std::uint8_t { whole, real, flag, checksum };
  static constexpr std::uint64_t checksum_mask = 0xFF'FFFF;

  std::string name;  ///< "game.score", "game.bullets.length" or "game.bullets.position"
  Kind kind = Kind::whole;
  std::uint64_t word = 0;
};

/// A lone number or flag keeps its value. No two have the same name.
[[nodiscard]] std::vector<FieldDigest> digest_game(Rules& rules);

struct GameValue {
  std::string name;
  std::variant<bool, std::int64_t, double, Vec2> value;
};

/// The report's `game`, in the order declared.
[[nodiscard]] std::vector<GameValue> report_game(Rules& rules);

/// The fields whose bits differ, named like "game.bullets.2.position.x", with no body.
[[nodiscard]] std::vector<Difference> game_differences(Rules& a, Rules& b);

}  // namespace invar2d::harness
