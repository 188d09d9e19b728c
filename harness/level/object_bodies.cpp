#include "level/object_bodies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/cutting.hpp"

namespace invar2d::harness::levels {
namespace {

/// A rectangle, a circle or a capsule as the core's own shape, about the drawn shape's place.
std::optional<Part> exact_part(const DrawnShape& drawn) {
  using Form = DrawnShape::Form;
  const Vec2& size = drawn.size;
  const bool is_round = drawn.form == Form::ellipse || drawn.form == Form::capsule;
  if (size.minCoeff() <= 0) {
    return std::nullopt;
  }
  if (drawn.form == Form::rectangle) {
    return Part{Shape::box(size.x(), size.y()), size / 2};
  }
  if (is_round && size.x() == size.y()) {
    return Part{Shape::circle(size.x() / 2), size / 2};
  }
  if (drawn.form == Form::capsule) {
    return Part{Shape::capsule(size.maxCoeff() - size.minCoeff(), size.minCoeff() / 2), size / 2,
                size.x() < size.y() ? std::numbers::pi / 2 : 0};
  }
  return std::nullopt;
}

void add_parts(const Stroke& stroke, Effort& effort, std::vector<Part>& parts) {
  for (const Stroke& piece : simple_pieces(stroke, effort)) {
    parts.push_back({shape_of(piece)});
  }
}

std::vector<Part> parts_of_tile(const Object& object, Effort& effort) {
  const Vec2 size = object.shape.size;
  std::vector<Part> parts;
  if (size.minCoeff() <= 0) {
    return parts;
  }
  const Vec2 middle = size / 2 - object.tile->anchor.cwiseProduct(size);
  const TileView view(*object.tile, size, object.flips);
  for (const DrawnShape& drawn : object.tile->shapes) {
    if (const std::optional<Part> exact = exact_part(drawn);
        exact && exact->shape.is_circle() && view.scale().x() == view.scale().y()) {
      parts.push_back({exact->shape.scaled(view.scale().x()),
                       middle + view(drawn.place + turned(drawn.size / 2, drawn.degrees))});
      continue;
    }
    Stroke stroke = stroke_of(drawn);
    for (Vec2& point : stroke.points) {
      point = middle + view(point);
    }
    add_parts(stroke, effort, parts);
  }
  if (parts.empty()) {
    const Vec2 picture = object.tile->size.minCoeff() > 0 ? object.tile->size : size;
    const Vec2 shown = object.tile->keeps_aspect ? Vec2(picture.cwiseProduct(view.scale())) : size;
    parts.push_back({Shape::box(shown.x(), shown.y()), middle + view(picture / 2)});
  }
  return parts;
}

/// About its place, before it is turned.
std::vector<Part> parts_of(const Object& object, Effort& effort) {
  if (object.tile != nullptr) {
    return parts_of_tile(object, effort);
  }
  if (const std::optional<Part> exact = exact_part(object.shape)) {
    return {*exact};
  }
  std::vector<Part> parts;
  const DrawnShape& drawn = object.shape;
  add_parts(stroke_of({.form = drawn.form, .size = drawn.size, .points = drawn.points}), effort,
            parts);
  return parts;
}

std::optional<BodyType> body_type_called(std::string_view name) {
  std::string word = lower_case(trimmed(name));
  word.resize(word.size() - (word.ends_with("body") ? 4 : 0));
  return word == "static"      ? std::optional(BodyType::fixed)
         : word == "dynamic"   ? std::optional(BodyType::dynamic)
         : word == "kinematic" ? std::optional(BodyType::kinematic)
                               : std::nullopt;
}

void apply_properties(const Object& object, BodyDef& body) {
  const auto refuse = [&](const Properties::value_type& property, std::string_view wanted) {
    object.origin.fail(fmt::format("has {} as its {}, which must be {}", in_quotes(property.second),
                                   in_quotes(property.first), wanted));
  };
  const auto number = [&](std::string_view name, bool may_be_zero) -> std::optional<double> {
    const auto* property = find_property(object.properties, name);
    const std::optional<double> value =
        property != nullptr ? parse_typed_number(property->second) : std::nullopt;
    if (property != nullptr && !(value > 0.0) && !(may_be_zero && value == 0.0)) {
      refuse(*property, may_be_zero ? "a number from 0" : "a number above 0");
    }
    return value;
  };
  // Games give "type" and the class meanings of their own, too.
  body.type = body_type_called(object.class_name).value_or(BodyType::fixed);
  if (const auto* type = find_property(object.properties, "type")) {
    body.type = body_type_called(type->second).value_or(body.type);
  }
  if (const auto* type = find_property(object.properties, "bodyType")) {
    if (!body_type_called(type->second)) {
      refuse(*type, "static, kinematic or dynamic");
    }
    body.type = body_type_called(type->second).value_or(body.type);
  }
  const bool is_dynamic = body.type == BodyType::dynamic;
  const std::optional<double> density = number("density", !is_dynamic);
  body.material = {is_dynamic ? density : std::nullopt, number("restitution", true),
                   number("friction", true)};
  if (const auto* sensor = find_property(object.properties, "sensor")) {
    if (!truth_of(sensor->second)) {
      refuse(*sensor, "true or false");
    }
    body.sensor = truth_of(sensor->second).value_or(false);
  }
}

std::optional<BodyDef> body_of(const Object& object, const Layer& layer, double scale,
                               Effort& effort) {
  const std::vector<Part> parts = parts_of(object, effort);
  if (parts.empty()) {
    return std::nullopt;
  }
  BodyDef body;
  apply_properties(object, body);
  if (body.type == BodyType::dynamic &&
      std::any_of(parts.begin(), parts.end(),
                  [](const Part& part) { return part.shape.kind() == ShapeKind::chain; })) {
    object.origin.fail("is dynamic, but has a line, which has no mass");
  }
  const Part whole = parts.size() == 1 ? parts[0] : Part{Shape::compound(parts)};
  const Vec2 centroid = whole.position.value_or(whole.shape.centroid());
  body.group = layer.name;
  body.shape = scale == 1 ? whole.shape : whole.shape.scaled(scale);
  body.position =
      scale * (layer.offset + object.shape.place + turned(centroid, object.shape.degrees));
  body.angle = object.shape.degrees * std::numbers::pi / 180 + whole.angle;
  return body;
}

}  // namespace

bool is_body_property(std::string_view name) {
  constexpr std::array names{"bodyType", "density", "friction", "restitution", "sensor"};
  return std::any_of(names.begin(), names.end(),
                     [&](const char* own) { return same_ignoring_case(name, own); });
}

std::vector<BodyDef> object_bodies(const Level& level, const Choice& choice, double scale) {
  constexpr std::size_t most_warnings = 8;
  constexpr double points_per_body = 100;
  std::vector<BodyDef> bodies;
  std::set<std::string> names;
  std::set<std::string> unused;
  Effort effort;
  const auto warn_of = [&](const Object& object, const std::string& name, std::string_view where) {
    if (bears_on_collisions(name) && unused.size() < most_warnings && unused.insert(name).second) {
      level.findings->warnings.push_back(object.origin.warning(fmt::format(
          "has the property or class {}{}, which is not used", in_quotes(name), where)));
    }
  };
  for (const Layer* layer : choice.object_layers) {
    std::uint64_t count = 0;
    layer->read_objects([&](const Object& object) {
      ++count;
      std::optional<BodyDef> body;
      try {
        effort.spend(points_per_body + static_cast<double>(object.properties.size()));
        body = body_of(object, *layer, scale, effort);
      } catch (const Error& error) {
        object.origin.fail(std::string(": ") + error.what());
      }
      if (!body) {
        return;
      }
      // Before Tiled 0.11, objects had no ids.
      body->name = fmt::format("{}#{}", layer->name, object.id != 0 ? object.id : count);
      if (!names.insert(body->name).second) {
        object.origin.fail("would be the body " + in_quotes(body->name) + ", as another object is");
      }
      bodies.push_back(*body);
      const auto* type = find_property(object.properties, "type");
      for (const std::string& name : {object.class_name, type != nullptr ? type->second : ""}) {
        if (!tells_solidity(name) && !body_type_called(name) &&
            !(body->sensor && same_ignoring_case(name, "sensor"))) {
          warn_of(object, name, "");
        }
      }
      for (const auto& property : object.properties) {
        if (!is_body_property(property.first)) {
          warn_of(object, property.first, "");
        }
      }
      for (const std::string& name :
           object.tile != nullptr ? object.tile->unused_words : std::set<std::string>()) {
        warn_of(object, name, " through its tile");
      }
    });
  }
  return bodies;
}

}  // namespace invar2d::harness::levels
