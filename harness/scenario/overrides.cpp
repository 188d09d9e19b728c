#include "scenario/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {
namespace {

/// So that "world.gravity.y=-10" works where the file leaves the vector out.
void spell_out_default_vector(Document& document, const std::string& path,
                              const std::string& origin) {
  const std::string outer = path.substr(0, path.find_last_of(".["));
  const std::string key = lower_case(outer.substr(outer.rfind('.') + 1));
  if (outer == path || document.find(outer)) {
    return;
  }
  const BodyKey* const row = find_body_key(key);
  const bool is_vector = key == "gravity" || (row != nullptr && row->is_vector());
  // A script's "force" is a record, so "force.torque" picks no part of a vector.
  const bool picks_part = lower_case(path).find_first_of("xy01", outer.size()) == outer.size() + 1;
  if (is_vector && picks_part) {
    document.set(outer, "[0, 0]", origin);
  } else if (same_ignoring_case(outer, "world.size")) {
    const Vec2 size = WorldDef{}.size;
    document.set(outer, fmt::format("[{}, {}]", size.x(), size.y()), origin);
  }
}

std::string origin_of(const Document& document, const std::string& set) {
  constexpr std::size_t longest_shown = 80;
  const bool is_long = set.size() > longest_shown || set.find('\n') != std::string::npos;
  return fmt::format("{} --set {}", document.file(),
                     shell_word(is_long ? set.substr(0, set.find('=')) + "=..." : set));
}

/// What follows "bodies." in the path, or nothing.
std::string_view after_bodies(std::string_view set) {
  constexpr std::string_view list = "bodies.";
  const std::string_view path = trimmed(set.substr(0, set.find('=')));
  return same_ignoring_case(path.substr(0, list.size()), list) ? path.substr(list.size()) : "";
}

/// A name may have dots of its own.
bool begins_with_name(std::string_view path, std::string_view name) {
  return !name.empty() && path.starts_with(name) &&
         (path.size() == name.size() || path[name.size()] == '.' || path[name.size()] == '[');
}

}  // namespace

void apply_set(Document& document, const std::string& set, const std::optional<std::string>& path) {
  const std::size_t equals = set.find('=');
  const std::string typed = set.substr(0, equals);
  const std::string origin = origin_of(document, set);
  if (equals == std::string::npos) {
    throw InputError({origin}, "expected PATH=VALUE, such as material.restitution=0.5");
  }
  spell_out_default_vector(document, path.value_or(typed), origin);
  document.set(path.value_or(typed), std::string_view(set).substr(equals + 1), origin);
}

bool names_unlisted_body(const Document& document, const std::string& set) {
  const std::string_view rest = after_bodies(set);
  const std::string first(rest.substr(0, rest.find_first_of(".[")));
  const Value list = document.find("bodies");
  const std::size_t size = list && list.kind() == Value::Kind::list ? list.size() : 0;
  if (const std::optional<std::uint64_t> index = parse_whole(first)) {
    return *index > size;
  }
  if (first.empty() || size == 0) {
    return !first.empty();
  }
  bool is_listed = false;
  for (const Value item : list.items()) {
    const Value name = item.kind() == Value::Kind::object ? item.find("name") : Value();
    if (name && name.kind() == Value::Kind::text && begins_with_name(rest, name.text())) {
      if (name.text() != first) {
        return true;
      }
      is_listed = true;
    }
  }
  return !is_listed;
}

std::optional<std::string> path_by_place(const Scenario& scenario, const std::string& set) {
  const std::string_view rest = after_bodies(set);
  std::size_t longest = 0;
  Value source;
  const auto consider = [&](const std::string& name, const Value& place) {
    if (name.size() > longest && begins_with_name(rest, name)) {
      longest = name.size();
      source = place;
    }
  };
  for (const ListedBody& body : scenario.bodies) {
    consider(body.def.name, body.is_object ? Value() : body.source);
  }
  for (const ScriptEntry& entry : scenario.script) {
    if (const auto* const spawn = std::get_if<SpawnAction>(&entry.action)) {
      consider(spawn->body.name, entry.source.find("spawn"));
    }
  }
  return source ? std::optional(source.path().append(rest.substr(longest))) : std::nullopt;
}

bool names_made_body(const Scenario& scenario, const std::string& set) {
  const std::string_view rest = after_bodies(set);
  const auto is_named_object = [&](const ListedBody& body) {
    return body.is_object && begins_with_name(rest, body.def.name);
  };
  return std::ranges::any_of(scenario.bodies, is_named_object) ||
         std::ranges::any_of(scenario.populations, [&](const Population& population) {
           return member_number(population,
                                rest.substr(0, rest.find_first_of(".[", population.name.size())))
               .has_value();
         });
}

void refuse_unknown_body(const Scenario& scenario, const std::string& set) {
  const std::string_view rest = after_bodies(set);
  const std::string_view name = rest.substr(0, rest.find_first_of(".["));
  std::vector<std::string> names;
  for (const ListedBody& body : scenario.bodies) {
    names.push_back(body.def.name);
  }
  throw InputError({origin_of(*scenario.document, set)},
                   fmt::format("bodies has no item {}; it has {}, counted from 0, and no body that "
                               "the scenario makes has that name{}",
                               in_quotes(name), names.size(), did_you_mean(name, names)));
}

}  // namespace invar2d::harness
