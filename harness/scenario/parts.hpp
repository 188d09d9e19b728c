#pragma once

#include <string_view>
#include <vector>

#include "io/fields.hpp"
#include "scenario/scenario.hpp"

// The readers of a scenario's parts. `top` is the whole document, whose format is checked, and
// each reader may use the parts that those before it have put into `scenario`.

namespace invar2d::harness {

void read_world(const ObjectFields& top, Scenario& scenario);
/// Also notes a level's files among the scenario's.
void read_tile_map(const ObjectFields& top, Scenario& scenario);
/// Shapes, bodies and populations.
void read_bodies(const ObjectFields& top, Scenario& scenario);
void read_joints(const ObjectFields& top, Scenario& scenario);
void read_script(const ObjectFields& top, Scenario& scenario);
void read_checks(const ObjectFields& top, Scenario& scenario);
/// Warns of names and groups that nothing in the scenario has.
void find_unknown_groups(const ObjectFields& top, Scenario& scenario);
/// Warns of keys, triggers and checks that can have no effect.
void find_idle_keys(const ObjectFields& top, Scenario& scenario);

/// Whether a listed body or a member of a population has this name.
[[nodiscard]] bool has_body(const Scenario& scenario, std::string_view name);
/// Fails if no body may be called so. `name` may be no value.
void refuse_reserved_name(const Value& name, const WorldDef& world);
/// Whether it is "$a" or "$b".
[[nodiscard]] bool is_trigger_body(std::string_view name);

}  // namespace invar2d::harness
