#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/prefetch.hpp"
#include "math/v2.hpp"

namespace invar2d::detail {

/// The first two slots stand for what never moves and has no body. Joints to the world hold the
/// walls' slot.
inline constexpr std::uint32_t walls_slot = 0;
inline constexpr std::uint32_t tiles_slot = 1;
inline constexpr std::uint32_t first_body_slot = 2;

/// Columns are padded with free slots to a multiple of this, so that vector loops have no tail.
inline constexpr std::size_t column_padding = 4;

namespace flag {
inline constexpr std::uint8_t alive = 1;
inline constexpr std::uint8_t dynamic = 2;
inline constexpr std::uint8_t kinematic = 4;
inline constexpr std::uint8_t sensor = 8;
inline constexpr std::uint8_t polygon = 16;  ///< any shape but a disc
/// It has a group, a material or groups to ignore, so a contact must look up its traits.
inline constexpr std::uint8_t particular = 32;
inline constexpr std::uint8_t damped = 64;
inline constexpr std::uint8_t crushable = 128;
inline constexpr std::uint8_t moves = dynamic | kinematic;
}  // namespace flag

/// What few bodies have, and a contact must then look up.
namespace feature {
inline constexpr std::uint8_t fixed_rotation = 1;
inline constexpr std::uint8_t one_way = 2;
inline constexpr std::uint8_t conveyor = 4;
inline constexpr std::uint8_t compound = 8;
inline constexpr std::uint8_t sensor_parts = 16;
/// Some part, or some kind of tile, has a restitution or a friction of its own.
inline constexpr std::uint8_t part_materials = 32;
inline constexpr std::uint8_t lines = 64;  ///< some core has no area
inline constexpr std::uint8_t skinned = 128;
/// Its contacts take more than the plain test of two polygons.
inline constexpr std::uint8_t intricate = one_way | compound | lines | skinned;
}  // namespace feature

/// What changes as a body lives.
namespace status {
inline constexpr std::uint8_t asleep = 1;
/// It was part of a large island in the last solve, so its contacts are speculative.
inline constexpr std::uint8_t crowded = 2;
/// An operation, or a blow from a far heavier body, has changed its motion since the last step
/// began.
inline constexpr std::uint8_t jolted = 4;
/// It may be crushed, and has been, and is not yet free again.
inline constexpr std::uint8_t crushed = 32;
/// It is `crowded`, in a far larger island, whose pairs are hardly ever swept.
inline constexpr std::uint8_t thronged = 64;
/// It has been in a jam, and in no solve since in which nothing had sunk in.
inline constexpr std::uint8_t jammed = 128;
// These two are clear between steps.
/// It has taken this step already, in substeps of its own.
inline constexpr std::uint8_t stepped = 8;
/// It woke after the contacts were found.
inline constexpr std::uint8_t woke_late = 16;
/// The world's own pass over all bodies leaves these alone.
inline constexpr std::uint8_t idle = asleep | stepped;
}  // namespace status

struct Motion {
  V2 velocity;
  double spin = 0;

  bool operator==(const Motion&) const = default;
};

inline Motion operator+(const Motion& a, const Motion& b) {
  return {a.velocity + b.velocity, a.spin + b.spin};
}
inline Motion operator-(const Motion& a, const Motion& b) {
  return {a.velocity - b.velocity, a.spin - b.spin};
}
inline Motion operator*(double s, const Motion& a) { return {s * a.velocity, s * a.spin}; }

inline Motion mean(const Motion& a, const Motion& b) {
  return {0.5 * (a.velocity + b.velocity), 0.5 * (a.spin + b.spin)};
}

/// The hot state, a column for each field and a slot for each body. A free slot is all zeros but
/// for its generation. Only dynamic bodies have mass and inertia, so sums need no mask.
struct Bodies {
  std::uint32_t count = 0;  ///< slots ever used
  std::uint64_t births = 0;
  /// No body has taken the slot of an older one, so slots sort as births do.
  std::uint8_t in_birth_order = 1;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> angle;
  std::vector<double> velocity_x;
  std::vector<double> velocity_y;
  std::vector<double> spin;
  std::vector<double> mass;
  std::vector<double> inertia;
  std::vector<double> radius;     ///< of the bounding circle
  std::vector<double> thickness;  ///< how deep something may sink in: a disc's radius
  /// The longest lever of an edge's normal: spin × lever bounds how fast the surface advances.
  std::vector<double> lever;
  std::vector<double> gravity_scale;
  /// Wherever the order of bodies bears on a result, it is this one. That of slots would let a
  /// distant removal, which frees a slot, change it.
  std::vector<std::uint64_t> birth;
  std::vector<std::uint64_t> signature;  ///< the hash of its shape and traits
  std::vector<std::uint32_t> generation;
  std::vector<std::uint32_t> force_entry;  ///< among the applied forces, from 1
  std::vector<std::uint32_t> steps_at_rest;
  std::vector<std::uint32_t> next_sleeper;  ///< the bodies of a sleeping island form a ring
  std::vector<std::uint8_t> flags;
  std::vector<std::uint8_t> features;
  std::vector<std::uint8_t> status;
  std::vector<std::uint32_t> free_slots;

  [[nodiscard]] std::size_t padded_count() const { return x.size(); }
  [[nodiscard]] bool has(std::uint32_t body, std::uint8_t any_of) const {
    return (flags[body] & any_of) != 0;
  }
  [[nodiscard]] bool is(std::uint32_t body, std::uint8_t any_of) const {
    return (status[body] & any_of) != 0;
  }
  [[nodiscard]] bool both_are(std::uint32_t a, std::uint32_t b, std::uint8_t any_of) const {
    return (status[a] & status[b] & any_of) != 0;
  }
  [[nodiscard]] bool uses(std::uint32_t body, std::uint8_t any_of) const {
    return (features[body] & any_of) != 0;
  }
  [[nodiscard]] bool either_uses(std::uint32_t a, std::uint32_t b, std::uint8_t any_of) const {
    return ((features[a] | features[b]) & any_of) != 0;
  }
  /// A line has no inside to push a body out of, and a body that is in a one-way one passes
  /// through.
  [[nodiscard]] bool is_unsinkable(std::uint32_t body) const {
    return uses(body, feature::one_way) || (uses(body, feature::lines) && has(body, flag::moves));
  }
  /// Whether a torque can turn it.
  [[nodiscard]] bool turns(std::uint32_t body) const {
    return inertia[body] != 0 && !uses(body, feature::fixed_rotation);
  }
  [[nodiscard]] bool either_is_sensor(std::uint32_t a, std::uint32_t b) const {
    return ((flags[a] | flags[b]) & flag::sensor) != 0;
  }
  [[nodiscard]] bool is_older(std::uint32_t a, std::uint32_t b) const {
    return in_birth_order != 0 ? a < b : birth[a] < birth[b];
  }
  [[nodiscard]] bool is_dynamic(std::uint32_t body) const { return has(body, flag::dynamic); }
  [[nodiscard]] V2 position(std::uint32_t body) const { return {x[body], y[body]}; }
  [[nodiscard]] V2 velocity(std::uint32_t body) const {
    return {velocity_x[body], velocity_y[body]};
  }
  [[nodiscard]] Motion motion(std::uint32_t body) const { return {velocity(body), spin[body]}; }
  [[nodiscard]] double inverse_mass(std::uint32_t body) const {
    return mass[body] != 0 ? 1 / mass[body] : 0;
  }
  [[nodiscard]] double inverse_inertia(std::uint32_t body) const {
    return turns(body) ? 1 / inertia[body] : 0;
  }

  /// In a large world each column of a body is a cache miss. Loops over pairs ask ahead of time.
  /// Unless these are inlined first, GCC takes them for functions without effect, and drops them.
  [[gnu::always_inline]] void prefetch_place(std::uint32_t body) const {
    for (const auto* column : {&x, &y, &radius, &thickness}) {
      prefetch_line(column->data() + body);
    }
  }
  [[gnu::always_inline]] void prefetch_motion(std::uint32_t body) const {
    for (const auto* column : {&velocity_x, &velocity_y, &spin}) {
      prefetch_line(column->data() + body);
    }
  }
  [[gnu::always_inline]] void prefetch_for_impact(std::uint32_t body) const {
    prefetch_motion(body);
    for (const auto* column : {&x, &y, &mass, &radius}) {
      prefetch_line(column->data() + body);
    }
  }
  /// How many pairs ahead to ask; 0 if the world fits the cache.
  [[nodiscard]] std::size_t prefetch_lead() const { return count > 20'000 ? 6 : 0; }

  void mark(std::uint32_t body, std::uint8_t bits) { status[body] |= bits; }
  void unmark(std::uint32_t body, std::uint8_t bits) {
    status[body] &= static_cast<std::uint8_t>(~bits);
  }
  void set_position(std::uint32_t body, V2 position) {
    x[body] = position.x;
    y[body] = position.y;
  }
  void set_velocity(std::uint32_t body, V2 velocity) {
    velocity_x[body] = velocity.x;
    velocity_y[body] = velocity.y;
  }
  void set_motion(std::uint32_t body, const Motion& motion) {
    set_velocity(body, motion.velocity);
    spin[body] = motion.spin;
  }
};

/// Whether a pair has a sleeper and nothing that can move. It stays as it is until some body wakes.
inline bool is_settled(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  const auto is_still = [&](std::uint32_t body) {
    return bodies.is(body, status::asleep) || !bodies.has(body, flag::moves);
  };
  return (bodies.is(a, status::asleep) || bodies.is(b, status::asleep)) && is_still(a) &&
         is_still(b);
}

/// Two slots as one number, which sorts by the first and then the second.
inline std::uint64_t pair_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{a} << 32U | b;
}
inline std::uint32_t first_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32U); }
inline std::uint32_t second_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

/// The key of a pair in its one order: a dynamic body before one that is not, else the older first.
inline std::uint64_t ordered_key(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  const bool a_first =
      bodies.is_dynamic(a) == bodies.is_dynamic(b) ? bodies.is_older(a, b) : bodies.is_dynamic(a);
  return a_first ? pair_key(a, b) : pair_key(b, a);
}

/// The order in which pairs are taken wherever that bears on a result.
inline bool is_older_pair(const Bodies& bodies, std::uint64_t p, std::uint64_t q) {
  return first_of(p) != first_of(q) ? bodies.is_older(first_of(p), first_of(q))
                                    : bodies.is_older(second_of(p), second_of(q));
}

}  // namespace invar2d::detail
