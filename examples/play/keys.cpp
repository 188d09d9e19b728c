#include "keys.hpp"

#include <algorithm>
#include <map>

std::vector<Binding> bind_keys(const std::vector<std::string>& actions) {
  const std::map<std::string, SDL_Scancode> usual{
      {"left", SDL_SCANCODE_LEFT},  {"right", SDL_SCANCODE_RIGHT},   {"up", SDL_SCANCODE_UP},
      {"down", SDL_SCANCODE_DOWN},  {"thrust", SDL_SCANCODE_UP},     {"jump", SDL_SCANCODE_SPACE},
      {"fire", SDL_SCANCODE_SPACE}, {"restart", SDL_SCANCODE_RETURN}};
  // The scancodes run from A to Z, and then from 1 to 0.
  constexpr int spare_keys = SDL_SCANCODE_0 - SDL_SCANCODE_A + 1;
  constexpr int first_digit = SDL_SCANCODE_1 - SDL_SCANCODE_A;
  int spares_taken = 0;
  std::vector<Binding> bindings;
  for (const std::string& action : actions) {
    const auto found = usual.find(action);
    if (found != usual.end() && std::ranges::count(bindings, found->second, &Binding::key) == 0) {
      bindings.push_back({action, found->second});
    } else if (spares_taken < spare_keys) {
      const int key = SDL_SCANCODE_A + (first_digit + spares_taken++) % spare_keys;
      bindings.push_back({action, static_cast<SDL_Scancode>(key)});
    }
  }
  return bindings;
}
