#include "scenario/body_json.hpp"

#include <nlohmann/json.hpp>

#include "scenario/body_keys.hpp"

namespace invar2d::harness {
namespace {

/// Gives null for a value that is written by leaving its key out.
struct SlotWriter {
  const Format& format;

  template <class Plain>
  Json operator()(const Plain* value) const {
    return *value;
  }
  template <class Number>
  Json operator()(const std::optional<Number>* number) const {
    return *number ? Json(**number) : Json();
  }
  Json operator()(const Vec2* vector) const { return Json::array({vector->x(), vector->y()}); }
  Json operator()(const BodyType* type) const {
    return format.words[static_cast<std::size_t>(*type)];
  }
  Json operator()(const SplitMode* mode) const {
    return *mode == SplitMode::automatic ? Json()
                                         : Json(format.words[static_cast<std::size_t>(*mode) - 1]);
  }
  Json operator()(const std::vector<Shape>* shapes) const {
    return shapes->empty() ? "parent" : "random";
  }
  Json operator()(const Shape* shape) const { return shape_json(*shape); }
};

Json slot_json(const BodyKey& row, BodyDef& def) {
  const SlotWriter writer{row.key.format};
  return std::visit([&](const auto* slot) { return writer(slot); }, row.slot(def));
}

Json rows_json(std::span<const BodyKey> rows, BodyDef& def, BodyDef& defaults) {
  Json json = Json::object();
  for (const BodyKey& row : rows) {
    const bool is_record = row.slot == nullptr;
    Json value = is_record ? rows_json(row.parts, def, defaults) : slot_json(row, def);
    // What places a body has defaults of its own, such as the centroid for the position.
    if (is_record ? !value.empty()
                  : row.use == BodyKey::Use::placing || value != slot_json(row, defaults)) {
      json[row.key.name] = std::move(value);
    }
  }
  return json;
}

Json point_json(const Vec2& point) { return Json::array({point.x(), point.y()}); }

Json vertices_json(const Shape& shape) {
  Json points = Json::array();
  for (const Vec2& vertex : shape.vertices()) {
    points.push_back(point_json(vertex));
  }
  return points;
}

Json part_json(const Part& part) {
  Json json = body_json({.name = part.name,
                         .shape = part.shape,
                         .position = part.position.value_or(part.shape.centroid()),
                         .angle = part.angle,
                         .material = part.material,
                         .sensor = part.sensor});
  if (part.name.empty()) {
    json.erase("name");
  }
  return json;
}

}  // namespace

Json shape_json(const Shape& shape) {
  Json json = Json::object();
  switch (shape.kind()) {
    case ShapeKind::circle:
      json["circle"] = shape.radius();
      break;
    case ShapeKind::polygon:
      json["polygon"] = vertices_json(shape);
      if (shape.rounding() > 0) {
        json["round"] = shape.rounding();
      }
      break;
    case ShapeKind::capsule:
      json["capsule"] = {{"length", 2 * shape.vertices()[1].x()}, {"radius", shape.rounding()}};
      break;
    case ShapeKind::chain:
      json["chain"]["points"] = vertices_json(shape);
      json["chain"]["loop"] = shape.is_loop();
      break;
    case ShapeKind::compound:
      for (const Part& part : shape.parts()) {
        json["parts"].push_back(part_json(part));
      }
      break;
  }
  return json;
}

Json body_json(BodyDef def) {
  BodyDef defaults;
  return rows_json(body_keys(), def, defaults);
}

}  // namespace invar2d::harness
