#include "scenario/body_keys.hpp"

#include <algorithm>
#include <utility>

#include "scenario/key_formats.hpp"
#include "scenario/scenario.hpp"
#include "scenario/shape_plan.hpp"

namespace invar2d::harness {
namespace keys {

namespace {

template <class Value>
Value* member_in(BodyDef& def, Value BodyDef::*member) {
  return &(def.*member);
}
template <class Value>
Value* member_in(BodyDef& def, Value Material::*member) {
  return &(def.material.*member);
}
template <class Value>
Value* member_in(BodyDef& def, Value SplitRule::*member) {
  return &(def.split.*member);
}

template <auto member>
BodyKey row(std::string name, Format format, std::string help,
            BodyKey::Use use = BodyKey::Use::plain) {
  return {{std::move(name), std::move(format), std::move(help)},
          [](BodyDef& def) -> BodySlot { return member_in(def, member); },
          use};
}

BodyKey record_row(const std::string& name, std::vector<BodyKey> parts, std::string help) {
  Format format = record(formats_of(parts), name);
  return {.key = {name, std::move(format), std::move(help)}, .parts = std::move(parts)};
}

std::vector<BodyKey> material_rows() {
  return {
      row<&Material::density>("density", positive(), "Mass per area. Default: 1."),
      row<&Material::restitution>("restitution", non_negative(),
                                  "0 is dead, 1 elastic, above 1 a bumper. Default: 1."),
      row<&Material::friction>("friction", non_negative(), "Coulomb's coefficient. Default: 0."),
      row<&Material::rolling_resistance>(
          "rolling_resistance", non_negative(),
          "The most torque against rolling, over normal force times radius. Default: 0."),
  };
}

std::vector<BodyKey> split_rows() {
  return {
      row<&SplitRule::mode>(
          "mode", choice({"cut", "halves", "arcade", "parts"}),
          "Default: cut; halves for a round shape, and parts for a body of parts."),
      row<&SplitRule::separation>("separation", non_negative(),
                                  "The speed at which the fragments part. Default: 0."),
      row<&SplitRule::generations>("generations", whole(0, UINT32_MAX),
                                   "After this many, a split removes the body."),
      row<&SplitRule::scale>("scale", positive(),
                             "halves: a copy's size over the parent's. Default: 1/sqrt(2)."),
      row<&SplitRule::spin_factor>("spin_factor", number(),
                                   "halves: a copy's spin over the parent's. Default: 2."),
      row<&SplitRule::child_shapes>(
          "child_shape", choice({"parent", "random"}),
          "halves: the parent's outline (default), or one drawn from the scenario's shapes."),
      row<&SplitRule::lossy>("lossy", boolean(),
                             "arcade: declares the loss of mass, so that it is booked."),
      row<&SplitRule::min_scale>("min_scale", positive(),
                                 "arcade: least radius over the parent's. Default: 0.45."),
      row<&SplitRule::max_scale>("max_scale", positive(),
                                 "arcade: most radius over the parent's. Default: 0.55."),
      row<&SplitRule::min_kick>("min_kick", non_negative(),
                                "arcade: least speed of a kick. Default: 40."),
      row<&SplitRule::max_kick>("max_kick", non_negative(),
                                "arcade: most speed of a kick. Default: 100."),
  };
}

/// Keys are read in this order, so `type` stands before those that depend on it.
std::vector<BodyKey> body_rows() {
  constexpr auto placing = BodyKey::Use::placing;
  constexpr auto dynamic_only = BodyKey::Use::dynamic_only;
  return {
      row<&BodyDef::name>("name", text(), "Unique. Ids follow the order of names.", placing),
      row<&BodyDef::type>("type", choice({"dynamic", "static", "kinematic"}), "Default: dynamic."),
      row<&BodyDef::shape>("shape", either(text(), shape()),
                           "A shape, or the name of one. Default: a unit disc.", placing),
      row<&BodyDef::position>("position", vector(),
                              "Of the centroid. Without it, a polygon stays where it is drawn.",
                              placing),
      row<&BodyDef::angle>("angle", number(), "In radians, turning +x toward +y.", placing),
      row<&BodyDef::velocity>("velocity", vector(), "Of the centroid."),
      row<&BodyDef::spin>("spin", number(), "In radians per unit of time."),
      row<&BodyDef::mass>("mass", positive(),
                          "Default: density times area. Inertia scales with it."),
      record_row("material", material_rows(), "What this body sets for itself."),
      row<&BodyDef::damping>("damping", non_negative(),
                             "Each step multiplies the velocity by 1/(1 + damping * dt)."),
      row<&BodyDef::spin_damping>("spin_damping", non_negative(), "The same for the spin."),
      row<&BodyDef::group>("group", text(), "For pairs, ignore, triggers and checks."),
      row<&BodyDef::ignore>("ignore", list(text()), "The groups that this body passes through."),
      row<&BodyDef::sensor>("sensor", boolean(), "Reports contacts, and pushes nothing."),
      record_row("split", split_rows(), "How a split breaks this body. Fragments inherit it."),
      row<&BodyDef::force>("force", vector(), "Acts in every step, in world axes, at the centroid.",
                           dynamic_only),
      row<&BodyDef::torque>("torque", number(), "Acts in every step.", dynamic_only),
      row<&BodyDef::gravity_scale>("gravity_scale", number(),
                                   "Scales its weight and its potential energy. Default: 1."),
      row<&BodyDef::crushable>("crushable", boolean(),
                               "May be crushed: that gives the event crush, and breaks no law."),
      row<&BodyDef::fixed_rotation>("fixed_rotation", boolean(), "It never turns."),
      row<&BodyDef::inertia>("inertia", positive(), "About the centroid. Default: the shape's."),
      row<&BodyDef::one_way>("one_way", vector(),
                             "In its own frame. It stops only bodies that come from that side."),
      row<&BodyDef::surface_velocity>("surface_velocity", vector(),
                                      "In its own frame. Friction sees its surface move so."),
  };
}

}  // namespace

Format material() { return record(formats_of(material_rows()), "material"); }

}  // namespace keys

std::span<const BodyKey> body_keys() {
  static const std::vector<BodyKey> rows = keys::body_rows();
  return rows;
}

const BodyKey* find_body_key(std::string_view name) {
  const std::span<const BodyKey> rows = body_keys();
  const auto found = std::find_if(rows.begin(), rows.end(),
                                  [&](const BodyKey& row) { return row.key.name == name; });
  return found == rows.end() ? nullptr : &*found;
}

std::vector<Key> formats_of(std::span<const BodyKey> rows) {
  std::vector<Key> all;
  for (const BodyKey& row : rows) {
    all.push_back(row.key);
  }
  return all;
}

}  // namespace invar2d::harness
