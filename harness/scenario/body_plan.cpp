#include "scenario/body_plan.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "scenario/body_keys.hpp"

namespace invar2d::harness {
namespace {

/// `axis` picks from a vector.
void assign_number(const BodyKey& row, int axis, BodyDef& def, double number) {
  const BodySlot slot = row.slot(def);
  if (double* const* plain = std::get_if<double*>(&slot)) {
    **plain = number;
  } else if (Vec2* const* vector = std::get_if<Vec2*>(&slot)) {
    (**vector)[axis] = number;
  } else if (const auto* whole = std::get_if<std::optional<std::uint32_t>*>(&slot)) {
    **whole = static_cast<std::uint32_t>(number);
  } else {
    *std::get<std::optional<double>*>(slot) = number;
  }
}

/// Reads one key into the plan: a plain value into its base, and a range into its list.
struct SlotReader {
  BodyPlan& plan;
  DrawReader& reader;
  const BodyKey& row;
  const Value& value;
  const std::string& pointer;

  void operator()(double* /*number*/) const { put(reader.read(value, pointer)); }
  template <class Number>
  void operator()(std::optional<Number>* /*number*/) const {
    put(reader.read(value, pointer, 0, std::is_integral_v<Number>));
  }
  void operator()(Vec2* /*vector*/) const {
    std::array<Draw, 2> parts = reader.read_pair(value, pointer);
    put(std::move(parts[0]), 0);
    put(std::move(parts[1]), 1);
  }
  void operator()(bool* flag) const { *flag = value.boolean(); }
  void operator()(std::string* text) const { *text = value.text(); }
  void operator()(std::vector<std::string>* texts) const {
    for (const Value item : value.items()) {
      texts->push_back(item.text());
    }
  }
  void operator()(BodyType* type) const { *type = static_cast<BodyType>(word_index()); }
  void operator()(SplitMode* mode) const { *mode = static_cast<SplitMode>(word_index() + 1); }
  void operator()(Shape* /*shape*/) const {}  // a `ShapePlan` has it
  void operator()(std::vector<Shape>* shapes) const {
    shapes->clear();
    if (row.key.format.words[word_index()] == "random") {
      for (const auto& [name, shape] : reader.scenario.shapes) {
        if (!has_lines(shape)) {
          shapes->push_back(shape);
        }
      }
      if (shapes->empty()) {
        value.fail("is \"random\", but the scenario has no \"shapes\" to draw from");
      }
    }
  }

  [[nodiscard]] std::size_t word_index() const {
    const std::vector<std::string>& words = row.key.format.words;
    return std::find(words.begin(), words.end(), lower_case(trimmed(value.text()))) - words.begin();
  }

  void put(Draw draw, int axis = 0) const {
    if (row.use == BodyKey::Use::dynamic_only && plan.base.type != BodyType::dynamic &&
        (draw.low != 0 || draw.high != 0)) {
      value.fail("cannot move a static or kinematic body; leave it out, or make the body dynamic");
    }
    assign_number(row, axis, plan.base, draw.low);
    if (draw.low != draw.high) {
      plan.varied.push_back({std::move(draw), &row, axis});
    }
  }
};

/// `outer` is the JSON pointer of `fields` within the body.
void read_body_keys(std::span<const BodyKey> rows, const ObjectFields& fields,
                    const std::string& outer, BodyPlan& plan, DrawReader& reader) {
  for (const BodyKey& row : rows) {
    const Value value = fields[row.key.name];
    if (!value || row.use == BodyKey::Use::placing) {
      continue;
    }
    const std::string pointer = outer + "/" + row.key.name;
    if (row.slot == nullptr) {
      read_body_keys(row.parts, ObjectFields(value), pointer, plan, reader);
    } else {
      std::visit(SlotReader{plan, reader, row, value, pointer}, row.slot(plan.base));
    }
  }
}

double highest_draw(const Value& value, double lowest) {
  return value && value.kind() == Value::Kind::object ? read_vector(value.at("between")).y()
                                                      : lowest;
}

/// `rule` holds the low end of each range.
void check_split_ranges(const Value& value, const SplitRule& rule) {
  const ObjectFields split(value);
  if (highest_draw(split["min_scale"], rule.min_scale) > rule.max_scale ||
      highest_draw(split["min_kick"], rule.min_kick) > rule.max_kick) {
    value.fail("has a min_scale above its max_scale, or a min_kick above its max_kick");
  }
}

/// What the core would find only when the body is spawned or split.
void check_shape_suits(const ObjectFields& fields, const BodyPlan& plan) {
  const BodyDef& def = plan.base;
  const Shape shape = plan.shape.at(0);
  const bool is_compound = shape.kind() == ShapeKind::compound;
  if (def.type == BodyType::dynamic && has_lines(shape)) {
    fields["shape"].fail(
        ": a segment or a chain has no area, so its body must be static or kinematic");
  }
  if (def.split.mode == SplitMode::cut && (is_compound || shape.rounding() > 0)) {
    fields["split"].fail(
        is_compound ? R"(: a body of parts cannot be cut; use the mode "parts")"
                    : R"(: a capsule or a rounded polygon cannot be cut; use the mode "halves")");
  }
  if (def.split.mode == SplitMode::parts && !is_compound) {
    fields["split"].fail(R"(: only a body of parts can be split into "parts")");
  }
}

}  // namespace

void BodyPlan::vary(std::uint64_t member, BodyDef& def) const {
  for (const Varied& number : varied) {
    assign_number(*number.row, number.axis, def, number.draw.at(member));
  }
}

Material BodyPlan::material_at(std::uint64_t member) const {
  BodyDef def;
  def.material = base.material;
  vary(member, def);
  return def.material;
}

Shape BodyPlan::shape_at(std::uint64_t member) const {
  Shape written = shape.at(member);
  const auto has_density = [](const Part& part) { return part.material.density.has_value(); };
  // Otherwise the body's density cannot move the centroid.
  if (std::ranges::none_of(written.parts(), has_density)) {
    return written;
  }
  const double density = material_at(member).density.value_or(world_density);
  if (density == world_density) {
    return written;
  }
  std::vector<Part> parts(written.parts().begin(), written.parts().end());
  for (Part& part : parts) {
    part.position = Vec2(part.position.value_or(Vec2(0, 0)) + written.centroid());
  }
  return located(shape.source, [&] { return Shape::compound(parts, density); });
}

BodyPlan read_material_plan(const Value& value, const std::string& pointer, DrawReader& reader) {
  BodyPlan plan;
  read_body_keys(find_body_key("material")->parts, ObjectFields(value), pointer, plan, reader);
  return plan;
}

Material read_material(const Value& value, const Scenario& scenario) {
  DrawReader reader{scenario, "material"};
  return read_material_plan(value, "", reader).base.material;
}

BodyPlan read_body_plan(const ObjectFields& fields, DrawReader& reader) {
  BodyPlan plan{.shape = read_shape_plan(fields["shape"], "/shape", reader),
                .world_density = reader.scenario.world.density};
  read_body_keys(body_keys(), fields, "", plan, reader);
  check_split_ranges(fields["split"], plan.base.split);
  check_shape_suits(fields, plan);
  const Value one_way = fields["one_way"];
  if (one_way && DrawnNumbers::lacks_ranges(one_way) && plan.base.one_way.isZero(0)) {
    one_way.fail("must be a direction, not [0, 0]");
  }
  return plan;
}

BodyDef read_body(const ObjectFields& fields, std::string name, const Scenario& scenario) {
  DrawReader reader{scenario, "body " + name};
  BodyPlan plan = read_body_plan(fields, reader);
  plan.base.shape = plan.shape_at(0);
  BodyDef def = std::move(plan.base);
  def.name = std::move(name);
  def.position = scenario.drawn.vector(fields["position"]).value_or(def.shape.centroid());
  def.angle = scenario.drawn.number(fields["angle"]).value_or(0);
  return def;
}

SplitRule read_split_rule(const Value& value, const Scenario& scenario, const SplitRule& defaults) {
  DrawReader reader{scenario, "split"};
  BodyPlan plan;
  plan.base.split = defaults;
  read_body_keys(find_body_key("split")->parts, ObjectFields(value), "/split", plan, reader);
  check_split_ranges(value, plan.base.split);
  return plan.base.split;
}

}  // namespace invar2d::harness
