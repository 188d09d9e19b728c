// Plays any scenario in a window, and records it. docs/live-play.md explains the loop.

#include <SDL.h>

#include <algorithm>
#include <deque>
#include <invar2d/session.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "keys.hpp"
#include "screen.hpp"

namespace {

constexpr const char* usage = "usage: play SCENARIO [--record FILE] [--set PATH=VALUE]...";

invar2d::SessionOptions read_options(const std::vector<std::string>& words) {
  invar2d::SessionOptions options;
  if (words.size() % 2 == 0 || words[0].starts_with('-')) {
    throw std::runtime_error(usage);
  }
  for (std::size_t k = 1; k < words.size(); k += 2) {
    if (words[k] == "--record") {
      options.record = words[k + 1];
    } else if (words[k] == "--set") {
      options.set.push_back(words[k + 1]);
    } else {
      throw std::runtime_error(usage);
    }
  }
  return options;
}

std::string title_of(const invar2d::Session& session) {
  std::ostringstream title;
  title << "step " << session.world().steps();
  if (const std::vector<invar2d::Failure> failures = session.failures(); !failures.empty()) {
    title << " | FAIL " << failures.front().message;
  }
  for (const auto& [name, value] : session.game_values()) {
    title << " | " << name << ' ' << value;
  }
  return title.str();
}

class Game {
 public:
  explicit Game(invar2d::Session& session)
      : session_(session), bindings_(bind_keys(session.actions())), screen_(session) {
    for (const Binding& binding : bindings_) {
      std::cout << SDL_GetScancodeName(binding.key) << ": " << binding.action << '\n';
    }
    std::cout << "Backspace: rewind\nTab: follow a body\n+ and -: zoom\nEscape: quit" << std::endl;
  }

  void play() {
    // The clock decides only when a step is taken. What it does depends on the keys alone.
    constexpr double most_seconds_behind = 0.1;
    const double dt = session_.world().def().dt;
    const double step_seconds = dt >= 1.0 / 2000 && dt <= 1.0 / 5 ? dt : 1.0 / 60;
    double seconds_due = 0;
    for (Uint64 then = SDL_GetTicks64(); take_events();) {
      const Uint64 now = SDL_GetTicks64();
      seconds_due += std::min(static_cast<double>(now - then) / 1000, most_seconds_behind);
      then = now;
      while (seconds_due >= step_seconds) {
        seconds_due -= step_seconds;
        is_rewinding_ ? step_back() : step();
      }
      screen_.draw(session_, title_of(session_));
      SDL_Delay(5);
    }
  }

 private:
  /// False when the player quits.
  bool take_events() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const bool is_down = event.type == SDL_KEYDOWN;
      if (event.type == SDL_QUIT || (is_down && event.key.keysym.sym == SDLK_ESCAPE)) {
        return false;
      }
      if (is_down || event.type == SDL_KEYUP) {
        take_key(event.key.keysym, is_down);
      }
    }
    return true;
  }

  void take_key(const SDL_Keysym& key, bool is_down) {
    for (Binding& binding : bindings_) {
      if (binding.key == key.scancode) {
        binding.is_down = is_down;
        binding.was_pressed = binding.was_pressed || is_down;
      }
    }
    if (key.sym == SDLK_BACKSPACE) {
      is_rewinding_ = is_down;
    } else if (is_down && key.sym == SDLK_TAB) {
      screen_.follow_next(session_.world());
    } else if (is_down &&
               (key.sym == SDLK_PLUS || key.sym == SDLK_EQUALS || key.sym == SDLK_MINUS)) {
      screen_.zoom(key.sym == SDLK_MINUS ? 0.8 : 1.25);
    }
  }

  void step() {
    if (!session_.world().audit().finite) {
      return;
    }
    // Ten seconds of a small world, and less of a large one.
    constexpr std::size_t most_states = 600;
    constexpr std::size_t most_saved_bodies = 1'000'000;
    past_.push_back(session_.save());
    while (past_.size() > most_states ||
           past_.size() * session_.world().dynamic_body_count() > most_saved_bodies) {
      past_.pop_front();
    }
    for (Binding& binding : bindings_) {
      session_.set_action(binding.action, binding.is_down || binding.was_pressed ? 1 : 0);
      binding.was_pressed = false;
    }
    session_.step();
  }

  void step_back() {
    if (!past_.empty()) {
      session_.restore(past_.back());
      past_.pop_back();
    }
  }

  invar2d::Session& session_;
  std::vector<Binding> bindings_;
  Screen screen_;
  std::deque<invar2d::Session::State> past_;
  bool is_rewinding_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    invar2d::SessionOptions options = read_options(words);
    invar2d::Session session(words[0], std::move(options));
    for (const std::string& warning : session.warnings()) {
      std::cerr << "warning: " << warning << '\n';
    }
    Game(session).play();
    const std::vector<invar2d::Failure> failures = session.finish();
    for (const invar2d::Failure& failure : failures) {
      std::cout << "FAIL " << failure.message << '\n';
    }
    std::cout << session.world().steps() << " steps, hash " << std::hex << std::setw(16)
              << std::setfill('0') << session.hash() << '\n';
    return failures.empty() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "play: " << error.what() << '\n';
    return 2;
  }
}
