#pragma once

#include <SDL.h>

#include <string>
#include <vector>

struct Binding {
  std::string action;
  SDL_Scancode key = SDL_SCANCODE_UNKNOWN;
  bool is_down = false;
  bool was_pressed = false;  ///< since the last step, so that a quick tap is not lost
};

/// Usual names get their usual keys, and the rest the digits and letters in turn.
std::vector<Binding> bind_keys(const std::vector<std::string>& actions);
