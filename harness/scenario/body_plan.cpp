#include "scenario/body_plan.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"

namespace invar2d::harness {
namespace {

const Shape& named_shape(const Value& value, const Scenario& scenario) {
  const std::string name = value.text();
  const auto found = scenario.shapes.find(name);
  if (found == scenario.shapes.end()) {
    std::vector<std::string> names;
    for (const auto& [known, shape] : scenario.shapes) {
      names.push_back(known);
    }
    value.fail("names " + in_quotes(name) + ", which is not among the scenario's \"shapes\"" +
               (names.empty() ? R"(; a shape looks like {"circle": 1})" : suggestion(name, names)));
  }
  return found->second;
}

std::vector<Draw> read_rock(const ObjectFields& rock, DrawReader& reader) {
  constexpr double outline_seeds = 0x1p48;
  std::vector<Draw> numbers;
  numbers.push_back(reader.read(rock["radius"], "/shape/rock/radius", 1));
  numbers.push_back(reader.read(rock["vertices"], "/shape/rock/vertices", 8, true));
  numbers.push_back(reader.read(rock["roughness"], "/shape/rock/roughness", 0.3));
  // A seed for each outline lets a member be written out as a plain body.
  if (rock["seed"]) {
    numbers.push_back(reader.read(rock["seed"], "/shape/rock/seed", 0, true));
  } else {
    numbers.push_back({0, outline_seeds - 1, true, reader.stream("outline"), "/shape/rock/seed"});
    reader.ranges.push_back(numbers.back());
  }
  return numbers;
}

ShapePlan read_shape_plan(const Value& value, DrawReader& reader) {
  if (!value || value.kind() == Value::Kind::text) {
    return {.shared = value ? named_shape(value, reader.scenario) : Shape()};
  }
  const ObjectFields fields(value);
  const Member& form = fields.one_of({"circle", "box", "polygon", "rock"});
  ShapePlan plan{.source = form.value};
  const auto read_pair = [&](const Value& pair, const std::string& pointer) {
    for (const Draw& number : reader.read_pair(pair, pointer)) {
      plan.numbers.push_back(number);
    }
  };
  if (form.key == "circle") {
    plan.numbers.push_back(reader.read(form.value, "/shape/circle"));
  } else if (form.key == "box") {
    plan.kind = ShapePlan::Kind::box;
    read_pair(form.value, "/shape/box");
  } else if (form.key == "polygon") {
    plan.kind = ShapePlan::Kind::polygon;
    for (const Value point : form.value.items()) {
      read_pair(point, "/shape/polygon/" + std::to_string(plan.numbers.size() / 2));
    }
  } else {
    plan.kind = ShapePlan::Kind::rock;
    plan.numbers = read_rock(ObjectFields(form.value), reader);
  }
  if (std::all_of(plan.numbers.begin(), plan.numbers.end(),
                  [](const Draw& draw) { return draw.low == draw.high; })) {
    plan.shared = plan.at(0);
  }
  return plan;
}

/// Puts each number into the plan: a plain one into its base, and a range into its list.
struct PlanWriter {
  using Assign = void (*)(BodyDef&, double);

  BodyPlan& plan;
  DrawReader& reader;

  /// The last part of `pointer` is the number's key in `owner`.
  void put(const ObjectFields& owner, std::string_view pointer, Assign assign,
           bool whole = false) const {
    put(owner[pointer.substr(pointer.rfind('/') + 1)], pointer, assign, whole);
  }

  void put(const Value& value, std::string_view pointer, Assign assign, bool whole = false) const {
    if (value) {
      Draw draw = reader.read(value, pointer, 0, whole);
      assign(plan.base, draw.low);
      if (draw.low != draw.high) {
        plan.varied.push_back({std::move(draw), assign});
      }
    }
  }
};

double highest_draw(const Value& value, double lowest) {
  return value && value.kind() == Value::Kind::object ? read_vector(value.at("between")).y()
                                                      : lowest;
}

void read_split_into(const Value& value, const PlanWriter& writer) {
  const ObjectFields split(value);
  SplitRule& rule = writer.plan.base.split;
  if (const std::string mode = split.word("mode"); !mode.empty()) {
    rule.mode = mode == "cut"      ? SplitMode::cut
                : mode == "halves" ? SplitMode::halves
                                   : SplitMode::arcade;
  }
  if (split["lossy"]) {
    rule.lossy = split["lossy"].boolean();
  }
  if (split["child_shape"]) {
    rule.child_shapes.clear();
  }
  if (split.word("child_shape") == "random") {
    for (const auto& [name, shape] : writer.reader.scenario.shapes) {
      rule.child_shapes.push_back(shape);
    }
    if (rule.child_shapes.empty()) {
      split["child_shape"].fail("is \"random\", but the scenario has no \"shapes\" to draw from");
    }
  }
  writer.put(
      split, "/split/generations",
      [](BodyDef& b, double v) { b.split.generations = static_cast<std::uint32_t>(v); }, true);
  writer.put(split, "/split/separation", [](BodyDef& b, double v) { b.split.separation = v; });
  writer.put(split, "/split/scale", [](BodyDef& b, double v) { b.split.scale = v; });
  writer.put(split, "/split/spin_factor", [](BodyDef& b, double v) { b.split.spin_factor = v; });
  writer.put(split, "/split/min_scale", [](BodyDef& b, double v) { b.split.min_scale = v; });
  writer.put(split, "/split/max_scale", [](BodyDef& b, double v) { b.split.max_scale = v; });
  writer.put(split, "/split/min_kick", [](BodyDef& b, double v) { b.split.min_kick = v; });
  writer.put(split, "/split/max_kick", [](BodyDef& b, double v) { b.split.max_kick = v; });
  // The rule holds the low end of each range.
  if (highest_draw(split["min_scale"], rule.min_scale) > rule.max_scale ||
      highest_draw(split["min_kick"], rule.min_kick) > rule.max_kick) {
    value.fail("has a min_scale above its max_scale, or a min_kick above its max_kick");
  }
}

}  // namespace

double Draw::at(std::uint64_t member) const {
  if (low == high) {
    return low;
  }
  // A whole number may take more than one draw.
  Random random = stream;
  random.draws = member << 8U;
  return whole ? static_cast<double>(random.integer(static_cast<std::int64_t>(low),
                                                    static_cast<std::int64_t>(high)))
               : random.between(low, high);
}

Random DrawReader::stream(std::string_view purpose) const {
  return Random::stream(scenario.world.seed, owner + " " + std::string(purpose));
}

Draw DrawReader::read(const Value& value, std::string_view pointer, double fallback, bool whole) {
  if (!value || value.kind() != Value::Kind::object) {
    const double number = value ? value.number() : fallback;
    return {number, number, whole};
  }
  const Vec2 ends = read_vector(value.at("between"));
  ranges.push_back({ends.x(), ends.y(), whole, stream(pointer), std::string(pointer)});
  return ranges.back();
}

std::array<Draw, 2> DrawReader::read_pair(const Value& pair, const std::string& pointer) {
  Value::Items item = pair.items();
  Draw first = read(*item, pointer + "/0");
  ++item;
  return {std::move(first), read(*item, pointer + "/1")};
}

Shape ShapePlan::at(std::uint64_t member) const {
  if (shared) {
    return *shared;
  }
  const auto number = [&](std::size_t index) { return numbers[index].at(member); };
  return located(source, [&] {
    if (kind == Kind::circle) {
      return Shape::circle(number(0));
    }
    if (kind == Kind::box) {
      return Shape::box(number(0), number(1));
    }
    if (kind == Kind::rock) {
      Random outline = Random::stream(static_cast<std::uint64_t>(number(3)), "rock");
      return Shape::rock(number(0), static_cast<int>(number(1)), number(2), outline);
    }
    std::vector<Vec2> points;
    for (std::size_t index = 0; index < numbers.size(); index += 2) {
      points.emplace_back(number(index), number(index + 1));
    }
    return Shape::polygon(points);
  });
}

void BodyPlan::vary(std::uint64_t member, BodyDef& def) const {
  for (const Varied& number : varied) {
    number.assign(def, number.draw.at(member));
  }
}

BodyPlan read_body_plan(const ObjectFields& fields, DrawReader& reader) {
  BodyPlan plan{.shape = read_shape_plan(fields["shape"], reader)};
  BodyDef& base = plan.base;
  const std::string type = fields.word("type");
  base.type = type == "static"      ? BodyType::fixed
              : type == "kinematic" ? BodyType::kinematic
                                    : BodyType::dynamic;
  base.group = fields.text("group");
  for (const Value group : fields.items("ignore")) {
    base.ignore.push_back(group.text());
  }
  base.sensor = fields["sensor"] && fields["sensor"].boolean();

  const PlanWriter writer{plan, reader};
  read_split_into(fields["split"], writer);
  if (const std::vector<Value> velocity = fields.items("velocity"); !velocity.empty()) {
    writer.put(velocity[0], "/velocity/0", [](BodyDef& b, double v) { b.velocity.x() = v; });
    writer.put(velocity[1], "/velocity/1", [](BodyDef& b, double v) { b.velocity.y() = v; });
  }
  writer.put(fields, "/spin", [](BodyDef& b, double v) { b.spin = v; });
  writer.put(fields, "/mass", [](BodyDef& b, double v) { b.mass = v; });
  writer.put(fields, "/damping", [](BodyDef& b, double v) { b.damping = v; });
  writer.put(fields, "/spin_damping", [](BodyDef& b, double v) { b.spin_damping = v; });
  if (const std::vector<Value> force = fields.items("force"); !force.empty()) {
    writer.put(force[0], "/force/0", [](BodyDef& b, double v) { b.force.x() = v; });
    writer.put(force[1], "/force/1", [](BodyDef& b, double v) { b.force.y() = v; });
  }
  writer.put(fields, "/torque", [](BodyDef& b, double v) { b.torque = v; });
  writer.put(fields, "/gravity_scale", [](BodyDef& b, double v) { b.gravity_scale = v; });
  const ObjectFields material(fields["material"]);
  writer.put(material, "/material/density", [](BodyDef& b, double v) { b.material.density = v; });
  writer.put(material, "/material/restitution",
             [](BodyDef& b, double v) { b.material.restitution = v; });
  writer.put(material, "/material/friction", [](BodyDef& b, double v) { b.material.friction = v; });
  return plan;
}

BodyDef read_body(const ObjectFields& fields, std::string name, const Scenario& scenario) {
  DrawReader reader{scenario, "body " + name};
  BodyPlan plan = read_body_plan(fields, reader);
  BodyDef def = std::move(plan.base);
  def.name = std::move(name);
  def.shape = plan.shape.at(0);
  def.position = fields.vector("position").value_or(def.shape.centroid());
  def.angle = fields.number("angle").value_or(0);
  return def;
}

Shape read_shape(const Value& value, std::string owner, const Scenario& scenario) {
  DrawReader reader{scenario, std::move(owner)};
  return read_shape_plan(value, reader).at(0);
}

SplitRule read_split_rule(const Value& value, const Scenario& scenario, const SplitRule& defaults) {
  DrawReader reader{scenario, "split"};
  BodyPlan plan;
  plan.base.split = defaults;
  read_split_into(value, {plan, reader});
  return plan.base.split;
}

}  // namespace invar2d::harness
