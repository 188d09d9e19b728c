#pragma once

#include <invar2d/rules.hpp>
#include <span>
#include <vector>

namespace invar2d::harness {

/// The program's own games, then the built-in ones. One of its own takes the place of a built-in
/// game of its name.
[[nodiscard]] std::vector<GameType> all_games(std::span<const GameType> own_games = {});

}  // namespace invar2d::harness
