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
  struct alignas(64) Vectors {
    Group x{};
    Group y{};

    [[nodiscard]] V2 of(std::uint32_t body) const {
      return {x[body % group_lanes], y[body % group_lanes]};
    }
    void set(std::uint32_t body, V2 value) {
      x[body % group_lanes] = value.x;
      y[body % group_lanes] = value.y;
    }
  };
  struct alignas(64) Turns {
    Group angle{};
    Group spin{};
  };

  /// One body's part of all that.
  struct Flight {
    V2 midway;
    V2 velocity;
    double angle = 0;
    double spin = 0;
  };

  double half_step = 0;
  /// Where half a step at its velocity leads, so an impulse in the middle of the step leaves this.
  std::vector<Vectors> midways;
  std::vector<Vectors> velocities;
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
    return velocities[body / group_lanes].of(body);
  }
  [[nodiscard]] double spin(std::uint32_t body) const {
    return some_turned ? turns[body / group_lanes].spin[body % group_lanes] : 0;
  }
  [[nodiscard]] bool is_damped(std::uint32_t body) const {
    return !velocity_kept.empty() && (velocity_kept[body] != 1 || spin_kept[body] != 1);
  }
  [[nodiscard]] Flight flight_of(std::uint32_t body) const {
    return {midways[body / group_lanes].of(body), velocity(body),
            some_turned ? turns[body / group_lanes].angle[body % group_lanes] : 0, spin(body)};
  }
  [[nodiscard]] Moment moment_of(std::uint32_t body) const {
    const Flight flight = flight_of(body);
    return {
        flight.midway - half_step * flight.velocity, flight.angle, {flight.velocity, flight.spin}};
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
  [[gnu::always_inline]] void set_flight(std::uint32_t body, const Flight& flight) {
    midways[body / group_lanes].set(body, flight.midway);
    velocities[body / group_lanes].set(body, flight.velocity);
    some_turned = some_turned || flight.angle != 0 || flight.spin != 0;
    if (some_turned) {
      turns[body / group_lanes].angle[body % group_lanes] = flight.angle;
      turns[body / group_lanes].spin[body % group_lanes] = flight.spin;
    }
  }
  void copy_motion(const Bodies& bodies, std::uint32_t body) {
    set_flight(body, {bodies.position(body) + half_step * bodies.velocity(body),
                      bodies.velocity(body), bodies.angle[body], bodies.spin[body]});
  }
  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    prefetch_line(&midways[body / group_lanes]);
    prefetch_line(&velocities[body / group_lanes]);
    if (some_turned) {
      prefetch_line(&turns[body / group_lanes]);
    }
  }
  void stream_all_in(std::size_t reads) const {
    stream_in(midways, reads);
    stream_in(velocities, reads);
    stream_in(turns, reads);
  }
  void push_midway(std::uint32_t body, V2 way) {
    Vectors& group = midways[body / group_lanes];
    group.set(body, group.of(body) + way);
  }
  void strike_midway(std::uint32_t body, V2 change) {
    velocities[body / group_lanes].set(body, velocity(body) + change);
  }
  void add_to_turn(std::uint32_t body, double angle, double spin) {
    turns[body / group_lanes].angle[body % group_lanes] += angle;
    turns[body / group_lanes].spin[body % group_lanes] += spin;
    some_turned = true;
  }

  void resize(std::size_t slots) {
    midways.resize(slots / group_lanes);
    velocities.resize(slots / group_lanes);
    turns.resize(slots / group_lanes);
    weight.resize(slots);
    for (auto* column : {&velocity_kept, &spin_kept}) {
      column->resize(column->empty() ? 0 : slots, 1);
    }
  }
};

}  // namespace invar2d::detail::laws
