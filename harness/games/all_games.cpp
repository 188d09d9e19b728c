#include "games/all_games.hpp"

#include <algorithm>

#include "games/built_in_rules.hpp"
#include "io/text.hpp"

namespace invar2d::harness {

std::vector<GameType> all_games(std::span<const GameType> own_games) {
  std::vector<GameType> types(own_games.begin(), own_games.end());
  for (const GameType& built_in :
       {GameType{"dodger", make_dodger}, GameType{"dodger-exact", make_exact_dodger},
        GameType{"platformer", make_platformer}, GameType{"wave", make_wave}}) {
    if (std::none_of(own_games.begin(), own_games.end(), [&](const GameType& own) {
          return same_ignoring_case(own.name, built_in.name);
        })) {
      types.push_back(built_in);
    }
  }
  return types;
}

}  // namespace invar2d::harness
