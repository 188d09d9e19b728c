#pragma once

#include "keyword_calls.hpp"

// The structs that are keywords in Python.

namespace invar2d::python {

/// `WorldOptions`, with plain values in place of its functions.
struct Options {
  LawMode laws = LawMode::off;
  BroadPhase broad_phase = BroadPhase::automatic;
  bool simd = true;
  std::size_t threads = 1;
  bool contact_events = true;
  bool body_books = false;
  bool timed = false;
};

[[nodiscard]] WorldOptions world_options(const Options& options);

inline constexpr std::tuple option_keywords(
    field("laws", &Options::laws, "How closely the motion is held to them."),
    field("broad_phase", &Options::broad_phase), field("simd", &Options::simd),
    field("threads", &Options::threads, "0 for all cores. No option changes a result."),
    field("contact_events", &Options::contact_events, "Without them, a step is quicker."),
    field("body_books", &Options::body_books, "For body_books and transfers."),
    field("timed", &Options::timed, "For stage_seconds."));

inline constexpr std::tuple world_keywords(
    field("seed", &WorldDef::seed, "Of the draws that splits make."), field("dt", &WorldDef::dt),
    field("boundary", &WorldDef::boundary),
    field("size", &WorldDef::size, "Walls and the torus span from the origin to this."),
    field("gravity", &WorldDef::gravity), field("attraction", &WorldDef::attraction),
    field("density", &WorldDef::density), field("restitution", &WorldDef::restitution),
    field("friction", &WorldDef::friction),
    field("rolling_resistance", &WorldDef::rolling_resistance),
    field("pairs", &WorldDef::pairs, "Materials for contacts between groups."),
    field("tiles", &WorldDef::tiles),
    field("sleep", &WorldDef::sleep, "Stops each island that has been at rest for half a second."));

inline constexpr std::tuple body_keywords(
    field("name", &BodyDef::name), field("type", &BodyDef::type), field("shape", &BodyDef::shape),
    field("position", &BodyDef::position, "Of the centroid."), field("angle", &BodyDef::angle),
    field("velocity", &BodyDef::velocity), field("spin", &BodyDef::spin),
    field("mass", &BodyDef::mass, "Density × area, if left out."),
    field("inertia", &BodyDef::inertia), field("material", &BodyDef::material),
    field("damping", &BodyDef::damping), field("spin_damping", &BodyDef::spin_damping),
    field("group", &BodyDef::group),
    field("ignore", &BodyDef::ignore, "The groups that it passes through."),
    field("sensor", &BodyDef::sensor, "It reports contacts, and neither pushes nor is pushed."),
    field("split", &BodyDef::split), field("force", &BodyDef::force),
    field("torque", &BodyDef::torque), field("gravity_scale", &BodyDef::gravity_scale),
    field("crushable", &BodyDef::crushable, "Crushing it gives an event, and breaks no law."),
    field("fixed_rotation", &BodyDef::fixed_rotation),
    field("one_way", &BodyDef::one_way,
          "In its own frame. It stops only what comes from that side."),
    field("surface_velocity", &BodyDef::surface_velocity, "In its own frame, as of a belt."),
    field("user_data", &BodyDef::user_data));

inline constexpr std::tuple body_change_keywords(
    field("type", &BodyChange::type),
    field("mass", &BodyChange::mass, "If left out, a new density gives a new one."),
    field("material", &BodyChange::material), field("group", &BodyChange::group),
    field("ignore", &BodyChange::ignore), field("sensor", &BodyChange::sensor),
    field("gravity_scale", &BodyChange::gravity_scale),
    field("fixed_rotation", &BodyChange::fixed_rotation),
    field("surface_velocity", &BodyChange::surface_velocity));

inline constexpr std::tuple tampering_keywords(field("position", &Tampering::position),
                                               field("angle", &Tampering::angle),
                                               field("velocity", &Tampering::velocity),
                                               field("spin", &Tampering::spin),
                                               field("mass", &Tampering::mass));

inline constexpr std::tuple joint_keywords(
    field("anchor_a", &JointDef::anchor_a,
          "For distance, spring and rope; by default, the centroid."),
    field("anchor_b", &JointDef::anchor_b,
          "For distance, spring and rope; by default, the centroid."),
    field("anchor", &JointDef::anchor, "For the other types; by default, a's centroid."),
    field("axis", &JointDef::axis, "Of a slider or a wheel."),
    field("limits", &JointDef::limits, "The lowest and highest angle or travel."),
    field("motor", &JointDef::motor), field("stiffness", &JointDef::stiffness),
    field("length", &JointDef::length, "Of a spring at rest, or of a rope."),
    field("damping", &JointDef::damping), field("target", &JointDef::target),
    field("max_force", &JointDef::max_force), field("break_force", &JointDef::break_force),
    field("break_torque", &JointDef::break_torque),
    field("collide", &JointDef::collide, "Its two bodies still collide."),
    field("user_data", &JointDef::user_data));

inline constexpr std::tuple joint_change_keywords(field("speed", &JointChange::speed),
                                                  field("max_torque", &JointChange::max_torque),
                                                  field("max_force", &JointChange::max_force),
                                                  field("target", &JointChange::target));

}  // namespace invar2d::python
