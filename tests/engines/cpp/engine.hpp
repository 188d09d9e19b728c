// What the games need of an engine, in the engine's own unit of length, and in seconds.
#pragma once

#include <cstdio>
#include <memory>

namespace games {

struct Settings {
  bool falls = false;
  double damping = 0;   ///< the share of its velocity and spin that a body loses in a second
  bool sleeps = false;  ///< turns sleep on where it is off by default
};

struct Material {
  double density = 1;
  double friction = 0;
  double restitution = 0;
};

struct Motion {
  double x = 0, y = 0, vx = 0, vy = 0, spin = 0;
};

/// A disc if it has a radius, and otherwise a box.
struct BodyDef {
  Material material;
  Motion motion;
  double radius = 0, width = 0, height = 0, angle = 0;
  bool is_wall = false;
};

struct EngineTraits {
  double pixel;    ///< the length that stands for one pixel of a game
  double gravity;  ///< along y, where bodies fall
  bool is_float32;
  const char* header;
};

class Engine {
 public:
  virtual ~Engine() = default;
  virtual EngineTraits traits() const = 0;
  virtual void add(int id, const BodyDef& def) = 0;
  virtual Motion motion(int id) const = 0;
  virtual void set_position(int id, double x, double y) = 0;
  virtual void set_velocity(int id, double vx, double vy) = 0;
  virtual void stop_colliding(int id) = 0;
  virtual void remove(int id) = 0;
  virtual void log(std::FILE* trace, int step, int id, const char* event,
                   const char* parent) const = 0;
  virtual void step(double dt) = 0;
};

using EngineFactory = std::unique_ptr<Engine> (*)(const Settings&);

std::unique_ptr<Engine> make_box2d(const Settings& settings);
std::unique_ptr<Engine> make_chipmunk(const Settings& settings);

}  // namespace games
