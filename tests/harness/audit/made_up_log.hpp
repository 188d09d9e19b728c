#pragma once

#include <functional>

#include "harness/trace/traces.hpp"

namespace invar2d::test {

/// A row of a log that has every column.
struct Logged {
  std::string id;
  double x = 0;
  double y = 0;
  double vx = 0;
  double vy = 0;
  double spin = 0;
  double mass = 2;
  double inertia = 1;
  double radius = 1;
  bool is_static = false;
  bool sleeping = false;
  std::string event;
  std::string parent;
  double potential = 0;
};

using LoggedRows = std::vector<Logged>;

inline const std::string full_header =
    "step,id,x,y,vx,vy,spin,mass,inertia,radius,static,sleeping,event,parent,potential\n";

inline std::string logged_step(int step, const LoggedRows& rows) {
  std::string text;
  for (const Logged& b : rows) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", step, b.id, b.x, b.y,
                        b.vx, b.vy, b.spin, b.mass, b.inertia, b.radius, b.is_static, b.sleeping,
                        b.event, b.parent, b.potential);
  }
  return text;
}

inline std::string logged_steps(const std::vector<LoggedRows>& steps) {
  std::string text = full_header;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    text += logged_step(static_cast<int>(step), steps[step]);
  }
  return text;
}

inline constexpr double log_dt = 1.0 / 64;

/// In each step the bodies fly straight on, and then the game may change them. An event lasts for
/// its step.
inline std::string played(LoggedRows bodies, int steps,
                          const std::function<void(int, LoggedRows&)>& game = {}) {
  std::string text = full_header + logged_step(0, bodies);
  for (int step = 1; step <= steps; ++step) {
    for (Logged& body : bodies) {
      body.x += body.vx * log_dt;
      body.y += body.vy * log_dt;
      body.event.clear();
    }
    if (game) {
      game(step, bodies);
    }
    text += logged_step(step, bodies);
  }
  return text;
}

/// A walled world of 100 by 100 under the laws.
inline harness::AuditOptions on_a_table() {
  return {.dt = log_dt, .laws = true, .size = harness::V2{100, 100}};
}

inline harness::AuditOptions on_a_torus() {
  harness::AuditOptions options = on_a_table();
  options.wrap = true;
  return options;
}

inline harness::AuditOptions under_gravity(harness::AuditOptions options) {
  options.gravity = {0, -8};
  return options;
}

inline harness::AuditOptions with_drag(double damping, harness::AuditOptions options) {
  options.damping = damping;
  return options;
}

}  // namespace invar2d::test
