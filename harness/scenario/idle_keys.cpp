// What a scenario asks for, but can never have the effect that it seems to.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "io/quoting.hpp"
#include "scenario/parts.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {
namespace {

/// A listed body, a population, or what an entry spawns.
struct Declared {
  std::string_view name;
  const BodyDef* def = nullptr;
  Shape shape;
  Value source;
};

class IdleKeys {
 public:
  explicit IdleKeys(Scenario& scenario) : scenario_(scenario) {
    for (const ListedBody& body : scenario.bodies) {
      declared_.push_back({body.def.name, &body.def, body.def.shape, body.source});
    }
    for (const Population& population : scenario.populations) {
      const BodyPlan& plan = population.plan->body;
      declared_.push_back({population.name, &plan.base, plan.shape.at(0), population.source});
    }
    for (const ScriptEntry& entry : scenario.script) {
      if (const auto* const spawn = std::get_if<SpawnAction>(&entry.action)) {
        declared_.push_back(
            {spawn->body.name, &spawn->body, spawn->body.shape, entry.source.find("spawn")});
      }
    }
    for (const Declared& body : declared_) {
      called_[body.name].push_back(&body);
      called_[body.def->group].push_back(&body);
      for (const Part& part : body.shape.parts()) {
        called_[part.name].push_back(&body);
      }
    }
  }

  void check_pairs() {
    for (const ScriptEntry& entry : scenario_.script) {
      if (entry.on &&
          (entry.on->kind == Trigger::Kind::touch || entry.on->kind == Trigger::Kind::impact)) {
        check_pair(entry.source.find("on"), entry.on->a, entry.on->b, &entry);
      }
    }
    for (const Check& check : scenario_.checks) {
      for (const std::string_view family :
           {"events.contact_begin.", "events.contact_end.", "events.impact.", "force."}) {
        const std::size_t dot = check.metric.find('.', family.size());
        if (check.metric.starts_with(family) && dot != std::string::npos) {
          const std::string rest = check.metric.substr(dot + 1);
          check_pair(check.source, check.metric.substr(family.size(), dot - family.size()),
                     rest.substr(0, rest.find('.')), nullptr);
        }
      }
    }
  }

  void check_surfaces(const ObjectFields& top) {
    const bool is_smooth = !has_friction();
    const auto need_friction = [&](const Value& value) {
      if (value && is_smooth) {
        warn(value, "does nothing, as it works through friction and no material has any");
      }
    };
    need_friction(member(top["material"], "rolling_resistance"));
    for (const Declared& body : declared_) {
      need_friction(body.source.find("surface_velocity"));
      need_friction(member(body.source.find("material"), "rolling_resistance"));
      if (body.def->sensor && body.source.find("one_way") && !is_changed(body, nullptr)) {
        warn(body.source.find("one_way"), "does nothing, as a sensor stops no body");
      }
    }
  }

  void check_motions() {
    for (const ScriptEntry& entry : scenario_.script) {
      const auto* const set = std::get_if<SetAction>(&entry.action);
      if (set == nullptr || set->spin.value_or(0) == 0) {
        continue;
      }
      const auto found = called_.find(set->body);
      const Declared* const body = found != called_.end() ? found->second.front() : nullptr;
      if (body != nullptr && body->name == set->body && body->def->fixed_rotation &&
          warnings_ < most_warnings && !is_changed(*body, nullptr)) {
        warn(entry.source.find("set").find("spin"),
             "does nothing, as that body has a fixed rotation");
      }
    }
  }

  void check_places() {
    const Vec2 size = scenario_.world.size;
    for (const ListedBody& body : scenario_.bodies) {
      // A piston may come in from outside, and scenery may reach in.
      const double reach = body.def.type == BodyType::dynamic ? 0 : body.def.shape.radius();
      const Vec2 at = body.def.position;
      if (scenario_.world.boundary == Boundary::walls && body.def.type != BodyType::kinematic &&
          (std::min(at.x(), at.y()) < -reach || at.x() > size.x() + reach ||
           at.y() > size.y() + reach) &&
          warnings_ < most_warnings) {
        warn(body.source,
             fmt::format("puts {} at ({}, {}), outside the walls, which run from (0, "
                         "0) to ({}, {})",
                         in_quotes(body.def.name), at.x(), at.y(), size.x(), size.y()));
      }
    }
  }

 private:
  static Value member(const Value& owner, std::string_view key) {
    return owner ? owner.find(key) : Value();
  }

  [[nodiscard]] bool has_friction() const {
    const auto is_rough = [](const auto& surface) { return surface.friction.value_or(0) > 0; };
    const auto is_rough_piece = [&](const auto& piece) { return is_rough(piece.material); };
    const WorldDef& world = scenario_.world;
    return world.friction > 0 || std::ranges::any_of(world.pairs, is_rough) ||
           (world.tiles && std::ranges::any_of(world.tiles->kinds, is_rough_piece)) ||
           std::ranges::any_of(declared_,
                               [&](const Declared& body) {
                                 return member(body.source.find("material"), "friction") ||
                                        std::ranges::any_of(body.shape.parts(), is_rough_piece);
                               }) ||
           std::ranges::any_of(scenario_.script, [&](const ScriptEntry& entry) {
             const auto* const set = std::get_if<SetAction>(&entry.action);
             return set != nullptr && set->change && is_rough(set->change->material);
           });
  }

  /// Whether an entry other than `but` may make it another kind of body.
  [[nodiscard]] bool is_changed(const Declared& body, const ScriptEntry* but) const {
    return std::ranges::any_of(scenario_.script, [&](const ScriptEntry& entry) {
      const auto* const set = std::get_if<SetAction>(&entry.action);
      const auto* const split = std::get_if<SplitAction>(&entry.action);
      const bool changes = split != nullptr || (set != nullptr && set->change);
      if (!changes || &entry == but) {
        return false;
      }
      const std::string& target = split != nullptr ? split->body : set->body;
      return is_trigger_body(target) || target.starts_with(body.name) ||
             (set != nullptr && set->change->group);
    });
  }

  /// Whether all that the word stands for is, and stays, solid and not dynamic.
  [[nodiscard]] bool is_scenery(std::string_view word, const ScriptEntry* but) const {
    const auto found = called_.find(word);
    if (found == called_.end()) {
      return word == "walls" || word == "tiles";
    }
    return std::ranges::none_of(found->second, [&](const Declared* body) {
      return body->def->type == BodyType::dynamic || body->def->sensor ||
             std::ranges::any_of(body->shape.parts(), &Part::sensor) || is_changed(*body, but);
    });
  }

  void check_pair(const Value& place, std::string_view a, std::string_view b,
                  const ScriptEntry* entry) {
    if (warnings_ < most_warnings && is_scenery(a, entry) && is_scenery(b, entry)) {
      warn(place,
           fmt::format("waits for {} and {} to touch, but neither is dynamic or a sensor, so "
                       "they have no contact; make one a sensor, or give it a sensor part",
                       in_quotes(a), in_quotes(b)));
    }
  }

  void warn(const Value& place, const std::string& text) {
    if (warnings_++ < most_warnings) {
      scenario_.warnings.push_back(warning_at(place, text));
    }
  }

  static constexpr std::size_t most_warnings = 8;

  Scenario& scenario_;
  std::vector<Declared> declared_;
  /// By their names, their groups, and the names of their parts.
  std::unordered_map<std::string_view, std::vector<const Declared*>> called_;
  std::size_t warnings_ = 0;
};

}  // namespace

void find_idle_keys(const ObjectFields& top, Scenario& scenario) {
  IdleKeys keys(scenario);
  keys.check_places();
  keys.check_pairs();
  keys.check_motions();
  keys.check_surfaces(top);
}

}  // namespace invar2d::harness
