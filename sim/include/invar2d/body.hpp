#pragma once

#include <compare>
#include <cstdint>
#include <invar2d/material.hpp>
#include <invar2d/shape.hpp>
#include <optional>
#include <string>
#include <vector>

namespace invar2d {

/// A handle. Once its body is gone, `World::exists` is false and any other use throws. Handles
/// sort by index, so a `std::map` of them has the same order on every machine.
struct BodyId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  ///< 0 in a handle that never had a body

  auto operator<=>(const BodyId&) const = default;
};

/// What events and casts name in place of a body. Their name and group are "walls" and "tiles".
/// They exist in every world, and have a state, but no shape, and cannot be acted on.
inline constexpr BodyId walls_id{0, 1};
inline constexpr BodyId tiles_id{1, 1};

enum class BodyType : std::uint8_t {
  dynamic,    ///< moved by forces and contacts
  fixed,      ///< never moves; "static" in a scenario
  kinematic,  ///< moves at the velocity it is given, whatever it meets
};

enum class SplitMode : std::uint8_t {
  automatic,  ///< `cut` for a polygon, `parts` for a compound, `halves` for a round shape
  cut,        ///< the pieces on both sides of the line
  halves,     ///< two scaled copies, one on each side of the line
  arcade,     ///< two small bodies that fly apart; a line need only hit; loses mass
  parts,      ///< each part of a compound that is not a sensor; a line need only hit
};

/// How `World::split` breaks a body. Fragments inherit it.
struct SplitRule {
  SplitMode mode = SplitMode::automatic;
  /// The speed at which the fragments part, along the line of their centres.
  double separation = 0;
  /// How many more times the family may split; a split beyond that removes the body.
  std::optional<std::uint32_t> generations;

  /// `halves`: each copy's size and spin, over the parent's.
  double scale = 0.70710678118654752;
  double spin_factor = 2;
  /// `halves`: if any, each copy takes one of these outlines at random, at the copy's radius.
  std::vector<Shape> child_shapes;

  /// `arcade`: declares that the split loses mass, so that the loss is booked and not an error.
  bool lossy = false;
  /// `arcade`: the ranges of a fragment's radius over the parent's, and of its kick.
  double min_scale = 0.45;
  double max_scale = 0.55;
  double min_kick = 40;
  double max_kick = 100;
};

struct BodyDef {
  /// For people and reports; the physics ignores it. The fragments of "a" are "a/0", "a/1", …
  std::string name;
  BodyType type = BodyType::dynamic;
  Shape shape;
  Vec2 position{0, 0};  ///< of the centroid
  double angle = 0;     ///< in radians, +x toward +y
  Vec2 velocity{0, 0};
  double spin = 0;
  /// Density × area if left out. Inertia scales with it.
  std::optional<double> mass;
  Material material;
  /// Each step multiplies the velocity by 1/(1 + damping·dt), and the spin likewise.
  double damping = 0;
  double spin_damping = 0;
  std::string group;  ///< for `ignore` and `WorldDef::pairs`
  /// The groups that this body passes through.
  std::vector<std::string> ignore;
  /// A sensor reports contacts, and neither pushes nor is pushed. Not even walls stop it.
  bool sensor = false;
  SplitRule split;
  /// These act on a dynamic body in every step, in world axes, at the centroid.
  Vec2 force{0, 0};
  double torque = 0;
  double gravity_scale = 1;  ///< of its weight, and of its potential energy
  /// The game may crush it on purpose. That then gives the event `crush`, and breaks no law.
  bool crushable = false;
  /// It never turns. The torque that holds it is booked to `supports`.
  bool fixed_rotation = false;
  std::optional<double> inertia;  ///< in place of the shape's
  /// A direction in its own frame, or zero. It then stops only the bodies that come from that side,
  /// and are not already in it. What never moves still stops it from all sides.
  Vec2 one_way{0, 0};
  /// In its own frame. Friction sees its surface move so; the work is booked to `supports`.
  Vec2 surface_velocity{0, 0};
  /// Yours. Snapshots keep it, fragments inherit it, and the hash leaves it out.
  std::uint64_t user_data = 0;
};

/// For `World::change`. What is left out keeps its value, within the material too.
struct BodyChange {
  std::optional<BodyType> type;
  std::optional<double> mass;  ///< if left out, a new density gives a new one
  Material material;
  std::optional<std::string> group;
  std::optional<std::vector<std::string>> ignore;
  std::optional<bool> sensor;
  std::optional<double> gravity_scale;
  std::optional<bool> fixed_rotation;
  std::optional<Vec2> surface_velocity;
};

struct BodyState {
  BodyType type = BodyType::dynamic;
  double mass = 0;      ///< 0 unless it is dynamic
  double inertia = 0;   ///< about the centroid; likewise
  Vec2 position{0, 0};  ///< of the centroid
  double angle = 0;     ///< counts whole turns too
  Vec2 velocity{0, 0};
  double spin = 0;
  bool asleep = false;
};

/// A line in world coordinates.
struct Line {
  Vec2 point{0, 0};
  Vec2 direction{1, 0};
};

/// Off-the-books additions to a body, to prove that a gate can fail. Velocity and spin may be NaN.
struct Tampering {
  Vec2 velocity{0, 0};
  double spin = 0;
  double mass = 0;
  Vec2 position{0, 0};
  double angle = 0;
};

}  // namespace invar2d
