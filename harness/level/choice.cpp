#include "level/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness::levels {
namespace {

using Layers = std::vector<const Layer*>;

constexpr std::size_t most_listed = 20;

/// The best matches win: by the whole path, then by the name, then in another letter case.
Layers layers_called(const Layers& layers, const std::string& wanted) {
  Layers found;
  for (int way = 0; way < 3 && found.empty(); ++way) {
    std::copy_if(layers.begin(), layers.end(), std::back_inserter(found), [&](const Layer* layer) {
      return way == 0   ? layer->path == wanted
             : way == 1 ? layer->name == wanted
                        : same_ignoring_case(trimmed(layer->name), trimmed(wanted)) ||
                              same_ignoring_case(layer->path, wanted);
    });
  }
  return found;
}

std::string layer_paths(const Layers& layers) {
  std::string paths;
  for (std::size_t k = 0; k < layers.size() && k < most_listed; ++k) {
    paths += (k == 0 ? "" : ", ") + in_quotes(layers[k]->path);
  }
  return paths;
}

bool has_any_of(std::string_view name, std::initializer_list<std::string_view> words) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return letters.find(word) != std::string::npos;
  });
}

void find_unused_layers(const Level& level, const Choice& choice,
                        std::vector<std::string>& warnings) {
  for (const Layer& layer : level.layers) {
    const Layers& chosen = layer.read_tiles ? choice.tile_layers : choice.object_layers;
    const bool is_chosen = std::find(chosen.begin(), chosen.end(), &layer) != chosen.end();
    bool seems_solid = tells_solidity(layer.name);
    for (const auto& [name, value] : layer.properties) {
      const bool agrees = tells_solidity(name) && truth_of(value).value_or(false);
      seems_solid = seems_solid || agrees;
      if (is_chosen && !agrees && bears_on_collisions(name) && warnings.size() < most_listed) {
        warnings.push_back(
            layer.origin.warning("has the property " + in_quotes(name) + ", which is not used"));
      }
    }
    if (!is_chosen && seems_solid && (layer.read_tiles || layer.read_objects) &&
        warnings.size() < most_listed) {
      warnings.push_back(layer.origin.warning(fmt::format(
          "is the layer {}, which seems to be solid, but the scenario's \"{}\" leaves it out",
          in_quotes(layer.path), layer.read_tiles ? "layer" : "objects")));
    }
  }
}

void find_unused_properties(const Level& level, const Choice& choice,
                            const std::set<std::uint32_t>& ids,
                            std::vector<std::string>& warnings) {
  // That a placed tile lacks such a property tells as much as that it has it.
  std::set<std::string> names =
      ids.empty() ? std::set<std::string>() : level.findings->tile_properties;
  std::erase_if(names, [](const std::string& name) { return !tells_solidity(name); });
  for (const std::uint32_t id : ids) {
    if (const Tile* tile = is_solid(level, choice, id) ? level.tile(id) : nullptr) {
      names.insert(tile->unused_words.begin(), tile->unused_words.end());
      names.insert(tile->class_name);
      for (const auto& [name, value] : tile->properties) {
        if (truth_of(value).value_or(true) || has_any_of(name, {"friction", "restitution"})) {
          names.insert(name);
        }
      }
    }
  }
  for (const std::string& name : names) {
    if (bears_on_collisions(name) && !same_ignoring_case(name, choice.solid_property) &&
        warnings.size() < most_listed) {
      const bool would_choose = level.findings->tile_properties.contains(name) &&
                                tells_solidity(name) && choice.solid_property.empty() &&
                                !choice.solid_values;
      warnings.push_back(fmt::format("{}: tiles have the property or class {}, which is not used{}",
                                     level.file, in_quotes(name),
                                     would_choose
                                         ? R"(, so all of them are solid; "solid": {"property": )" +
                                               in_quotes(name) + "} heeds it"
                                         : ""));
    }
  }
}

}  // namespace

std::vector<const Layer*> choose_layers(const Level& level, const Value& wanted, bool of_objects,
                                        bool takes_twins) {
  const std::string kind = of_objects                            ? "object"
                           : level.format == Level::Format::ldtk ? "IntGrid"
                                                                 : "tile";
  Layers all;
  Layers fitting;
  for (const Layer& layer : level.layers) {
    all.push_back(&layer);
    if (of_objects ? static_cast<bool>(layer.read_objects) : static_cast<bool>(layer.read_tiles)) {
      fitting.push_back(&layer);
    }
  }
  if (fitting.empty()) {
    const bool has_objects = std::any_of(all.begin(), all.end(), [](const Layer* layer) {
      return static_cast<bool>(layer->read_objects);
    });
    level.origin.fail(fmt::format(": the map has no {} layer{}", kind,
                                  has_objects ? R"(; "objects" takes its object layers)" : ""));
  }
  if (!wanted) {
    if (fitting.size() > 1) {
      level.origin.fail(R"(: the scenario's "tilemap" must choose a "layer" among )" +
                        layer_paths(fitting));
    }
    return fitting;
  }
  const std::string name = wanted.text();
  Layers found = layers_called(fitting, name);
  if (found.size() > 1 && !(takes_twins && found[0]->path == name)) {
    wanted.fail(fmt::format("fits {} layers: {}; give a whole path, or rename one", found.size(),
                            layer_paths(found)));
  }
  if (found.empty()) {
    const Layers others = layers_called(all, name);
    wanted.fail(fmt::format("is {}, {}; the {} layers of {} are {}", in_quotes(name),
                            others.empty() ? "which the map does not have"
                                           : "a layer of type " + in_quotes(others[0]->type),
                            kind, level.file, layer_paths(fitting)));
  }
  return found;
}

bool is_solid(const Level& level, const Choice& choice, std::uint32_t id) {
  if (choice.solid_values && !choice.solid_values->contains(level.value_of(id))) {
    return false;
  }
  if (choice.solid_property.empty()) {
    return true;
  }
  const Tile* tile = level.tile(id);
  const auto* property =
      tile != nullptr ? find_property(tile->properties, choice.solid_property) : nullptr;
  const std::optional<bool> truth =
      property == nullptr || property->second.empty() ? false : truth_of(property->second);
  if (!truth) {
    throw InputError({level.file},
                     fmt::format("tile {} has {} as its {}, which is neither true nor false", id,
                                 in_quotes(property->second), in_quotes(property->first)));
  }
  return *truth;
}

bool tells_solidity(std::string_view name) {
  return has_any_of(name, {"collid", "collis", "solid", "blocked", "blocking", "obstacle"});
}

bool bears_on_collisions(std::string_view name) {
  return tells_solidity(name) || same_ignoring_case(name, "mass") ||
         has_any_of(name, {"oneway", "passable", "walkable", "jumpthrough", "passthrough",
                           "friction", "restitution", "bounc", "sensor", "density", "bodytype",
                           "fixedrotation", "istrigger", "isstatic", "dynamic", "kinematic"});
}

void find_unused(const Level& level, const Choice& choice, const std::set<std::uint32_t>& ids) {
  std::vector<std::string>& warnings = level.findings->warnings;
  find_unused_layers(level, choice, warnings);
  find_unused_properties(level, choice, ids, warnings);
  if (level.format == Level::Format::ldtk && !choice.solid_values && ids.size() > 1) {
    std::string values;
    for (auto id = ids.begin(); id != ids.end() && values.size() < 10 * most_listed; ++id) {
      const std::map<std::uint32_t, std::string>& names = choice.tile_layers[0]->value_names;
      const bool is_named =
          choice.tile_layers.size() == 1 && names.contains(*id) && !names.at(*id).empty();
      values += fmt::format("{}{}{}", values.empty() ? "" : ", ", *id,
                            is_named ? " " + in_quotes(names.at(*id)) : "");
    }
    warnings.push_back(fmt::format(
        R"({}: the values {} are all solid; "solid": {{"values": […]}} chooses among them)",
        level.file, values));
  }
}

}  // namespace invar2d::harness::levels
