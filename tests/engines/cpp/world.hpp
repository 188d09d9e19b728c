// An engine as the games see it: in pixels, with bodies by id, and with all that happens logged.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine.hpp"

namespace games {

constexpr double step_seconds = 1.0 / 60;

struct WorldDef {
  double width = 0, height = 0;
  bool wraps = false;
  Settings settings;
};

class World {
 public:
  World(EngineFactory make_engine, const WorldDef& def, std::FILE* trace);

  /// The number of the next state rows.
  int step() const { return step_; }
  double gravity() const { return traits_.gravity / traits_.pixel; }
  const std::vector<int>& ids() const { return ids_; }
  std::string audit_flags() const;
  Motion motion(int id) const;
  /// How far a point lies beyond the nearest edge of the world; negative inside.
  double beyond_edge(double x, double y) const;

  int add(BodyDef def);
  void add_walls(const Material& material);
  void set_position(int id, double x, double y);
  void set_velocity(int id, double vx, double vy);
  void stop_colliding(int id) { engine_->stop_colliding(id); }
  std::array<int, 2> split(int parent, const std::array<BodyDef, 2>& fragments);
  void run_physics() { engine_->step(step_seconds); }
  void end_step();

 private:
  WorldDef def_;
  std::FILE* trace_;
  std::unique_ptr<Engine> engine_;
  EngineTraits traits_;
  std::vector<int> ids_;
  int last_id_ = 0;
  int step_ = 0;
};

}  // namespace games
