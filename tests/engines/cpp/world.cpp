#include "world.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

namespace games {

World::World(EngineFactory make_engine, const WorldDef& def, std::FILE* trace)
    : def_(def), trace_(trace), engine_(make_engine(def.settings)), traits_(engine_->traits()) {
  std::fputs(traits_.header, trace_);
}

std::string World::audit_flags() const {
  std::ostringstream flags;
  flags << "--laws all --dt 1/60 --size " << def_.width * traits_.pixel << ","
        << def_.height * traits_.pixel << (def_.wraps ? " --wrap" : "");
  if (def_.settings.falls) {
    flags << " --gravity 0," << traits_.gravity;
  }
  if (def_.settings.damping > 0) {
    flags << " --damping " << def_.settings.damping;
  }
  flags << (traits_.is_float32 ? " --float32" : "");
  return flags.str();
}

Motion World::motion(int id) const {
  const auto [x, y, vx, vy, spin] = engine_->motion(id);
  const double pixel = traits_.pixel;
  return {x / pixel, y / pixel, vx / pixel, vy / pixel, spin};
}

double World::beyond_edge(double x, double y) const {
  return std::max({-x, x - def_.width, -y, y - def_.height});
}

int World::add(BodyDef def) {
  for (double* length : {&def.motion.x, &def.motion.y, &def.motion.vx, &def.motion.vy, &def.radius,
                         &def.width, &def.height}) {
    *length *= traits_.pixel;
  }
  engine_->add(++last_id_, def);
  if (!def.is_wall) {
    ids_.push_back(last_id_);
  }
  return last_id_;
}

void World::add_walls(const Material& material) {
  constexpr double thickness = 100;
  const auto add_wall = [&](double x, double y, double width, double height) {
    add({.material = material,
         .motion = {x, y},
         .width = width,
         .height = height,
         .is_wall = true});
  };
  for (const int side : {-1, 1}) {
    const double x = (def_.width + side * (def_.width + thickness)) / 2;
    const double y = (def_.height + side * (def_.height + thickness)) / 2;
    add_wall(x, def_.height / 2, thickness, def_.height + 2 * thickness);
    add_wall(def_.width / 2, y, def_.width + 2 * thickness, thickness);
  }
}

void World::set_position(int id, double x, double y) {
  engine_->set_position(id, x * traits_.pixel, y * traits_.pixel);
}

void World::set_velocity(int id, double vx, double vy) {
  engine_->set_velocity(id, vx * traits_.pixel, vy * traits_.pixel);
}

std::array<int, 2> World::split(int parent, const std::array<BodyDef, 2>& fragments) {
  engine_->log(trace_, step_, parent, "remove", "");
  engine_->remove(parent);
  std::erase(ids_, parent);
  const std::array added = {add(fragments[0]), add(fragments[1])};
  for (const int id : added) {
    engine_->log(trace_, step_, id, "spawn", std::to_string(parent).c_str());
  }
  return added;
}

void World::end_step() {
  for (const int id : ids_) {
    engine_->log(trace_, step_, id, "", "");
  }
  ++step_;
}

}  // namespace games
