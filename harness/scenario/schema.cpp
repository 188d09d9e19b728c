#include <cmath>
#include <nlohmann/json.hpp>

#include "scenario/format.hpp"

namespace invar2d::harness {
namespace {

Json schema_of(const Format& format, bool varies, Json& definitions);

Json of_type(const char* type) { return Json::object({{"type", type}}); }

Json any_of(const Json& first, const Json& second) {
  return Json::object({{"anyOf", Json::array({first, second})}});
}

Json number_schema(const Format& format, bool varies) {
  Json number = of_type(format.kind == Format::Kind::whole ? "integer" : "number");
  if (std::isfinite(format.low)) {
    number[format.above_low ? "exclusiveMinimum" : "minimum"] = plain_number(format.low);
  }
  if (std::isfinite(format.high)) {
    number[format.below_high ? "exclusiveMaximum" : "maximum"] = plain_number(format.high);
  }
  if (!varies) {
    return number;
  }
  Json range = of_type("object");
  range["properties"]["between"] = {
      {"type", "array"}, {"items", number}, {"minItems", 2}, {"maxItems", 2}};
  range["required"].push_back("between");
  range["additionalProperties"] = false;
  return any_of(number, range);
}

Json list_schema(const Format& format, bool varies, Json& definitions) {
  Json list = of_type("array");
  list["items"] = schema_of(format.parts[0], varies, definitions);
  if (format.low > 0) {
    list["minItems"] = plain_number(format.low);
  }
  if (std::isfinite(format.high)) {
    list["maxItems"] = plain_number(format.high);
  }
  return list;
}

Json record_schema(const Format& format, bool varies, Json& definitions) {
  Json record = of_type("object");
  for (const Key& key : format.keys) {
    Json property = Json::object({{"description", key.help}});
    property.update(schema_of(key.format, varies || format.varies, definitions));
    record["properties"][key.name] = property;
    if (key.required) {
      record["required"].push_back(key.name);
    }
  }
  record["additionalProperties"] = format.other_keys;
  if (format.name.empty()) {
    return record;
  }
  const std::string name = varies ? "varied_" + format.name : format.name;
  definitions[name] = record;
  return Json::object({{"$ref", "#/definitions/" + name}});
}

Json schema_of(const Format& format, bool varies, Json& definitions) {
  switch (format.kind) {
    case Format::Kind::number:
    case Format::Kind::whole:
      return number_schema(format, varies);
    case Format::Kind::boolean:
      return of_type("boolean");
    case Format::Kind::text:
      return of_type("string");
    case Format::Kind::choice:
      return Json::object({{"enum", format.words}});
    case Format::Kind::time_step:
      return any_of({{"type", "number"}, {"exclusiveMinimum", 0}}, of_type("string"));
    case Format::Kind::list:
      return list_schema(format, varies, definitions);
    case Format::Kind::map:
      return {{"type", "object"},
              {"additionalProperties", schema_of(format.parts[0], varies, definitions)}};
    case Format::Kind::record:
      return record_schema(format, varies, definitions);
    case Format::Kind::either: {
      const Json first = schema_of(format.parts[0], varies, definitions);
      return any_of(first, schema_of(format.parts[1], varies, definitions));
    }
    case Format::Kind::anything:
      break;
  }
  return Json::object();
}

/// An object that names other rules stays open, as they may be another program's.
void add_game_schema(const Key& game, Json& schema, Json& definitions) {
  Json branch = Json::object();
  branch["if"]["properties"]["rules"]["const"] = game.name;
  branch["if"]["required"].push_back("rules");
  branch["then"] = schema_of(game.format, false, definitions);
  schema["allOf"].push_back(branch);
  schema["properties"]["rules"]["examples"].push_back(game.name);
}

}  // namespace

Json scenario_schema(std::span<const Key> games) {
  // Draft 7 is the newest that editors support in full. The other two keys are for VS Code.
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "invar2d scenario"},
                 {"allowComments", true},
                 {"allowTrailingCommas", true}};
  Json definitions = Json::object();
  schema.update(schema_of(scenario_format(), false, definitions));
  for (const Key& game : games) {
    add_game_schema(game, schema["properties"]["game"], definitions);
  }
  schema["definitions"] = definitions;
  return schema;
}

}  // namespace invar2d::harness
