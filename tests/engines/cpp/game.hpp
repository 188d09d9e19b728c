#pragma once

#include <memory>

#include "fault.hpp"
#include "random.hpp"
#include "world.hpp"

namespace games {

struct Setup {
  EngineFactory make_engine;
  Random random;
  Fault fault;
  int boxes;
  std::FILE* trace;
};

struct Game {
  Game(const Setup& setup, const WorldDef& def)
      : world(setup.make_engine, def, setup.trace), random(setup.random), fault(setup.fault) {}
  virtual ~Game() = default;

  /// Runs the physics and the rules for one step.
  virtual void update() = 0;

  World world;
  Random random;
  Fault fault;
};

std::unique_ptr<Game> make_asteroids(const Setup& setup);
std::unique_ptr<Game> make_pool(const Setup& setup);
std::unique_ptr<Game> make_pile(const Setup& setup);

}  // namespace games
