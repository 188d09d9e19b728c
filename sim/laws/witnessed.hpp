#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "laws/box.hpp"
#include "math/lanes.hpp"
#include "math/prefetch.hpp"
#include "model/bodies.hpp"

namespace invar2d::detail::laws {

struct Moment {
  V2 position;
  double angle = 0;
  Motion motion;
};

/// The checker's own copy of the bodies, as the last step or the user left them. It keeps them in
/// groups that suit a vector, and of which one body's part is in few lines of the cache.
struct Witnessed {
  using Group = std::array<double, group_lanes>;
  /// The place is where half a step at this velocity leads, so an impulse in the middle of the step
  /// changes only the second line.
  struct alignas(64) Flights {
    Group midway_x{};
    Group midway_y{};
    Group velocity_x{};
    Group velocity_y{};
  };
  struct alignas(64) Turns {
    Group angle{};
    Group spin{};
  };

  double half_step = 0;
  std::vector<Flights> flights;
  std::vector<Turns> turns;
  std::vector<double> weight;  ///< the share of gravity that acts on it: none on a sleeper
  /// What damping leaves of its velocity and its spin in a step. Empty until a body has damping.
  std::vector<double> velocity_kept;
  std::vector<double> spin_kept;
  /// Of the moving bodies, so most need no look at their own.
  double thinnest = endless;
  double per_thinnest = 0;
  std::uint32_t thinnest_body = 0;
  double longest_lever = 0;  ///< or of one that is gone
  bool some_turned = false;  ///< until then, `turns` is all zeros, and is not read

  [[nodiscard]] V2 velocity(std::uint32_t body) const {
    const Flights& group = flights[body / group_lanes];
    return {group.velocity_x[body % group_lanes], group.velocity_y[body % group_lanes]};
  }
  [[nodiscard]] double spin(std::uint32_t body) const {
    return some_turned ? turns[body / group_lanes].spin[body % group_lanes] : 0;
  }
  [[nodiscard]] bool is_damped(std::uint32_t body) const {
    return !velocity_kept.empty() && (velocity_kept[body] != 1 || spin_kept[body] != 1);
  }
  [[nodiscard]] Moment moment_of(std::uint32_t body) const {
    const Flights& group = flights[body / group_lanes];
    const V2 midway{group.midway_x[body % group_lanes], group.midway_y[body % group_lanes]};
    return {midway - half_step * velocity(body),
            some_turned ? turns[body / group_lanes].angle[body % group_lanes] : 0,
            {velocity(body), spin(body)}};
  }

  void admit_thickness(const Bodies& bodies, std::uint32_t body) {
    if (bodies.has(body, flag::moves) && bodies.thickness[body] < thinnest) {
      thinnest = bodies.thickness[body];
      per_thinnest = 1 / thinnest;
      thinnest_body = body;
    }
  }
  /// If that body has gone or changed.
  void renew_thinnest(const Bodies& bodies) {
    if (!bodies.has(thinnest_body, flag::moves) || bodies.thickness[thinnest_body] != thinnest) {
      thinnest = endless;
      for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
        admit_thickness(bodies, body);
      }
    }
  }
  void copy_motion(const Bodies& bodies, std::uint32_t body) {
    const std::size_t lane = body % group_lanes;
    Flights& group = flights[body / group_lanes];
    group.midway_x[lane] = bodies.x[body] + half_step * bodies.velocity_x[body];
    group.midway_y[lane] = bodies.y[body] + half_step * bodies.velocity_y[body];
    group.velocity_x[lane] = bodies.velocity_x[body];
    group.velocity_y[lane] = bodies.velocity_y[body];
    some_turned = some_turned || bodies.angle[body] != 0 || bodies.spin[body] != 0;
    if (some_turned) {
      turns[body / group_lanes].angle[lane] = bodies.angle[body];
      turns[body / group_lanes].spin[lane] = bodies.spin[body];
    }
  }
  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    prefetch_line(&flights[body / group_lanes].midway_x);
    prefetch_line(&flights[body / group_lanes].velocity_x);
    if (some_turned) {
      prefetch_line(&turns[body / group_lanes]);
    }
  }
  void push_midway(std::uint32_t body, V2 way) {
    flights[body / group_lanes].midway_x[body % group_lanes] += way.x;
    flights[body / group_lanes].midway_y[body % group_lanes] += way.y;
  }
  void strike_midway(std::uint32_t body, V2 change) {
    flights[body / group_lanes].velocity_x[body % group_lanes] += change.x;
    flights[body / group_lanes].velocity_y[body % group_lanes] += change.y;
  }
  void add_to_turn(std::uint32_t body, double angle, double spin) {
    turns[body / group_lanes].angle[body % group_lanes] += angle;
    turns[body / group_lanes].spin[body % group_lanes] += spin;
    some_turned = true;
  }

  void resize(std::size_t slots) {
    flights.resize(slots / group_lanes);
    turns.resize(slots / group_lanes);
    weight.resize(slots);
    for (auto* column : {&velocity_kept, &spin_kept}) {
      column->resize(column->empty() ? 0 : slots, 1);
    }
  }
};

}  // namespace invar2d::detail::laws
