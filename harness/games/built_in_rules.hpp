#pragma once

#include <invar2d/rules.hpp>
#include <memory>

// The built-in games use the public API alone, as a user's own would. docs/games.md has their
// rules.

namespace invar2d::harness {

[[nodiscard]] std::unique_ptr<Rules> make_wave(Setup& setup);
[[nodiscard]] std::unique_ptr<Rules> make_dodger(Setup& setup);
[[nodiscard]] std::unique_ptr<Rules> make_exact_dodger(Setup& setup);
[[nodiscard]] std::unique_ptr<Rules> make_platformer(Setup& setup);

}  // namespace invar2d::harness
