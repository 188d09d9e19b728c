#include "scenario/body_keys.hpp"

#include <algorithm>
#include <utility>

#include "scenario/key_formats.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace keys {

Format shape() {
  constexpr double largest_exact_whole = 0x1p53;
  const Format rock = record({
      {"radius", positive(), "The mean distance of the vertices from the centre. Default: 1."},
      {"vertices", whole(3, max_polygon_vertices), "How many, evenly spaced. Default: 8."},
      {"roughness",
       {.kind = Kind::number, .low = 0, .high = 1, .below_high = true},
       "Each vertex is at the radius times a draw from 1 - this to 1 + this. Default: 0.3."},
      {"seed", whole(0, largest_exact_whole), "Fixes the outline, whatever the scenario's seed."},
  });
  return record(
      {
          {"circle", positive(), "A disc of this radius."},
          {"box", two(positive()), "A rectangle: [width, height]."},
          {"polygon", list(vector(), 3, max_polygon_vertices, "vertices"),
           "A simple polygon, convex or concave, wound either way."},
          {"rock", rock, "A seeded, irregular polygon."},
      },
      "shape");
}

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
  };
}

std::vector<BodyKey> split_rows() {
  return {
      row<&SplitRule::mode>("mode", choice({"cut", "halves", "arcade"}),
                            "Default: cut, or halves for a disc."),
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
  };
}

}  // namespace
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
