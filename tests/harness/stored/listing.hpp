#pragma once

#include <fmt/format.h>

#include <cmath>
#include <invar2d/rules.hpp>
#include <invar2d/world.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "session/session.hpp"

// A state as lines of "what: values". The folders beside this file hold what each release's own
// code listed for the files that it stored. Numbers round-trip, so equal lines mean equal bits.

namespace invar2d::test {

class Listing {
 public:
  /// Twelve digits, for what is worked out from the stored values and may round otherwise.
  struct Derived {
    double value = 0;
  };

  /// Nine decimals, for a worked-out difference that may be nothing but rounding.
  static Derived rounded(double value) { return {std::round(value * 1e9) / 1e9 + 0.0}; }

  void add(const std::string& what, const auto&... values) {
    lines.push_back(what + ":" + (words(values) + ...));
  }

  std::vector<std::string> lines;

 private:
  template <class Value>
  static std::string words(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      return words(static_cast<int>(value));
    } else {
      return fmt::format(" {}", value);
    }
  }
  template <class Value>
  static std::string words(const std::optional<Value>& value) {
    return value ? words(*value) : " none";
  }
  template <class Value>
  static std::string words(const std::vector<Value>& values) {
    std::string all = " [";
    for (const Value& value : values) {
      all += words(value);
    }
    return all + " ]";
  }
  static std::string words(const std::string& text) { return " \"" + text + '"'; }
  static std::string words(Derived number) { return fmt::format(" {:.12g}", number.value); }
  static std::string words(const Vec2& vector) { return words(vector.x()) + words(vector.y()); }
  static std::string words(BodyId id) { return fmt::format(" {}/{}", id.index, id.generation); }
  static std::string words(const Shape& shape) {
    return shape.is_circle() ? words(shape.radius()) : words(shape.vertices());
  }
};

inline void list_bodies(const World& world, Listing& listing) {
  listing.add("bodies", world.bodies());
  for (const BodyId body : world.bodies()) {
    const BodyDef def = world.describe(body);
    const BodyState state = world.state(body);
    const SplitRule& split = def.split;
    listing.add(def.name + " is", body, "type", state.type, "mass", state.mass, "inertia",
                state.inertia, "shape", def.shape);
    listing.add(def.name + " moves", "position", state.position, "angle", state.angle, "velocity",
                state.velocity, "spin", state.spin);
    listing.add(def.name + " has", "material", def.material.density, def.material.restitution,
                def.material.friction, "damping", def.damping, def.spin_damping, "group", def.group,
                "ignore", def.ignore, "sensor", def.sensor, "split", split.mode, split.separation,
                split.generations, split.scale, split.spin_factor, split.child_shapes.size(),
                split.lossy, split.min_scale, split.max_scale, split.min_kick, split.max_kick);
  }
}

inline void list_joints_and_touches(const World& world, Listing& listing) {
  using Derived = Listing::Derived;
  listing.add("joints", world.joints().size());
  for (const JointId id : world.joints()) {
    const JointState joint = world.state(id);
    listing.add(fmt::format("joint {}/{}", id.index, id.generation), "type", joint.type, "bodies",
                joint.a, joint.b, "anchors", Derived{joint.anchor_a.x()},
                Derived{joint.anchor_a.y()}, Derived{joint.anchor_b.x()},
                Derived{joint.anchor_b.y()});
  }
  listing.add("touches", world.touches().size());
  for (const Touch& touch : world.touches()) {
    listing.add(fmt::format("touch of {} and {}", world.name(touch.a), world.name(touch.b)),
                "point", touch.point, "normal", touch.normal, "depth", touch.depth);
  }
  listing.add("deepest_overlap", world.deepest_overlap());
}

// A line never changes once a release has listed it, so what 0.2 added has lines of its own.

inline void list_form(const std::string& name, const Shape& shape, Listing& listing) {
  listing.add(name + " form", "kind", shape.kind(), "rounding", shape.rounding(), "loop",
              shape.is_loop(), "parts", shape.parts().size());
  for (std::size_t k = 0; k < shape.parts().size(); ++k) {
    const Part& part = shape.parts()[k];
    const Material& material = part.material;
    listing.add(fmt::format("{} part {}", name, k), part.name, "kind", part.shape.kind(), "shape",
                part.shape, "position", part.position, "angle", part.angle, "material",
                material.density, material.restitution, material.friction,
                material.rolling_resistance, "sensor", part.sensor);
  }
}

inline void list_forces_and_forms(const World& world, Listing& listing) {
  for (const BodyId body : world.bodies()) {
    const BodyDef def = world.describe(body);
    listing.add(def.name + " feels", "force", def.force, "torque", def.torque, "gravity_scale",
                def.gravity_scale, "asleep", world.state(body).asleep);
    listing.add(def.name + " traits", "rolling", def.material.rolling_resistance, "crushable",
                def.crushable, "fixed_rotation", def.fixed_rotation, "one_way", def.one_way,
                "surface", def.surface_velocity, "user_data", world.user_data(body));
    list_form(def.name, def.shape, listing);
  }
}

inline void list_loads(const World& world, Listing& listing) {
  const auto rounded = Listing::rounded;
  for (const JointId id : world.joints()) {
    const JointState joint = world.state(id);
    listing.add(fmt::format("joint {}/{} carries", id.index, id.generation), "force",
                rounded(joint.force.x()), rounded(joint.force.y()), "torque", rounded(joint.torque),
                "angle", rounded(joint.angle), "travel", rounded(joint.travel), "length",
                joint.length, "user_data", world.user_data(id));
  }
  for (const Touch& touch : world.touches()) {
    listing.add(fmt::format("load of {} and {}", world.name(touch.a), world.name(touch.b)), "parts",
                touch.part_a, touch.part_b, "force", rounded(touch.force.x()),
                rounded(touch.force.y()), "sensor", touch.sensor);
  }
}

inline void list_ledger(const Ledger& ledger, Listing& listing) {
  using Derived = Listing::Derived;
  const auto add_amounts = [&](const std::string& what, const Amounts& amounts) {
    listing.add(what, "mass", amounts.mass, "momentum", amounts.momentum, "angular_momentum",
                amounts.angular_momentum, "energy", amounts.energy);
  };
  const auto add_errors = [&](const std::string& what, const RelativeErrors& errors) {
    listing.add(what, Derived{errors.mass}, Derived{errors.momentum},
                Derived{errors.angular_momentum}, Derived{errors.energy});
  };
  add_amounts("start", ledger.start);
  add_amounts("end", ledger.end);
  listing.add("kinetic", ledger.start.kinetic, ledger.end.kinetic);
  listing.add("potential", ledger.start.potential, ledger.end.potential);
  for (std::size_t k = 0; k < account_names.size(); ++k) {
    add_amounts(fmt::format("account {}", account_names[k]), ledger.accounts[k]);
  }
  add_errors("residual", ledger.residual);
  add_errors("drift", ledger.drift);
  add_errors("change", ledger.change);
  add_errors("split", ledger.split);
  listing.add("splits", ledger.split.count, "spin_momentum", ledger.split.spin_momentum);
  listing.add("numerical", Derived{ledger.numerical});
  listing.add("finite", ledger.finite);
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    listing.add(fmt::format("law {}", law_names[k]), ledger.laws.values[k]);
  }
}

inline Listing listing_of(const World& world) {
  Listing listing;
  listing.add("steps", world.steps());
  list_bodies(world, listing);
  list_joints_and_touches(world, listing);
  list_forces_and_forms(world, listing);
  list_loads(world, listing);
  list_ledger(world.ledger(), listing);
  const Counters& counters = world.counters();
  listing.add("counters", "body_steps", counters.body_steps, "pair_checks", counters.pair_checks,
              "narrow_checks", counters.narrow_checks, "contacts", counters.contacts, "impacts",
              counters.impacts);
  listing.add("solver", "body_substeps", counters.body_substeps, "rows", counters.solver_rows);

  // The free slots show only in the handles that come next.
  Snapshot snapshot;
  world.save(snapshot);
  World copy(world.def());
  copy.restore(snapshot);
  const BodyId first = copy.spawn({});
  listing.add("next bodies", first, copy.spawn({}));
  return listing;
}

class GameLister final : public Fields {
 public:
  explicit GameLister(Listing& listing) : listing_(listing) {}

  void field(std::string_view name, double& value) override { add(name, value); }
  void field(std::string_view name, std::int64_t& value) override { add(name, value); }
  void field(std::string_view name, bool& value) override { add(name, value); }
  void field(std::string_view name, Vec2& value) override { add(name, value); }
  void field(std::string_view name, BodyId& value) override { add(name, value); }
  void field(std::string_view name, Random& value) override {
    add(name, value.seed, value.purpose, value.draws);
  }

 private:
  void add(std::string_view name, const auto&... values) {
    std::string path = "game";
    for (const auto& [list, item] : lists_) {
      path += fmt::format(".{}.{}", list, item);
    }
    listing_.add(fmt::format("{}.{}", path, name), values...);
  }
  std::size_t begin_list(std::string_view name, std::size_t length) override {
    add(name, length);
    lists_.emplace_back(name, 0);
    return length;
  }
  void next_item() override { ++lists_.back().second; }
  void end_list() override { lists_.pop_back(); }

  Listing& listing_;
  std::vector<std::pair<std::string, std::size_t>> lists_;
};

inline void list_points_names_and_failures(const harness::SessionState& state, Listing& listing) {
  for (const harness::Firing& firing : state.firings) {
    listing.add(fmt::format("point of firing {}", firing.entry), firing.point);
  }
  for (const auto& [name, id] : state.joints.value_or(harness::JointNames{})) {
    listing.add("joint called " + name, id.index, id.generation);
  }
  for (std::size_t k = 0; k < state.gate.checks.size(); ++k) {
    const harness::FailureCourse& course = state.gate.checks[k].course;
    listing.add(fmt::format("course of check {}", k), course.first_value, course.value_since);
  }
  listing.add("broken gates", state.gate.broken.size());
  for (const harness::BrokenGate& gate : state.gate.broken) {
    listing.add("broken " + gate.metric, "since", gate.since, "worst", gate.worst, "course",
                gate.course.first_value, gate.course.value_since);
  }
}

inline Listing listing_of(const harness::Session& session) {
  Listing listing = listing_of(session.world());
  if (session.rules() != nullptr) {
    GameLister lister(listing);
    session.rules()->state(lister);
  }
  harness::SessionState state;
  session.save(state);
  for (std::size_t k = 0; k < state.held.size(); ++k) {
    listing.add("held " + session.actions()[k].name, state.held[k]);
  }
  listing.add("firings", state.firings.size());
  for (const harness::Firing& firing : state.firings) {
    listing.add(fmt::format("firing {}", firing.entry), firing.a, firing.b);
  }
  listing.add("casts", state.casts.size());
  for (const harness::CastResult& cast : state.casts) {
    listing.add("cast " + cast.name, cast.hit, cast.body, "fraction", cast.fraction, "point",
                cast.point, "normal", cast.normal);
  }
  list_points_names_and_failures(state, listing);
  // Release 0.1 listed its nine default gates as checks.
  std::vector<harness::CheckMemory> checks = state.gate.checks;
  for (const std::string_view gate :
       {"residual.mass", "residual.momentum", "residual.angular_momentum", "residual.energy",
        "split.mass", "split.momentum", "split.angular_momentum", "split.energy", "finite"}) {
    const auto broken = std::ranges::find(state.gate.broken, gate, &harness::BrokenGate::metric);
    checks.push_back(broken == state.gate.broken.end()
                         ? harness::CheckMemory{}
                         : harness::CheckMemory{.failing = true, .since = broken->since});
  }
  for (std::size_t k = 0; k < checks.size(); ++k) {
    const harness::CheckMemory& check = checks[k];
    listing.add(fmt::format("check {}", k), "events", check.events, "named", check.named, "seen",
                check.seen, "failing", check.failing, "since", check.since, "value", check.value,
                check.text);
  }
  return listing;
}

}  // namespace invar2d::test
