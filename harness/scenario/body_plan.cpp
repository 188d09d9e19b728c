#include "scenario/body_plan.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "scenario/format.hpp"

namespace invar2d::harness {
namespace {

/// "populations[0].shape.box[1]" gives "/shape/box/1".
std::string pointer_in_population(const Value& value) {
  const std::string path = lower_case(value.path());
  std::string pointer;
  for (std::size_t at = path.find(']'); at < path.size();) {
    const std::size_t start = path.find_first_not_of("].[", at);
    at = path.find_first_of("].[", start);
    if (start != std::string::npos) {
      pointer += '/';
      pointer += trimmed(std::string_view(path).substr(start, at - start));
    }
  }
  return pointer;
}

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

std::vector<Draw> read_rock(const Fields& rock, DrawReader& reader) {
  constexpr double outline_seeds = 0x1p48;
  std::vector<Draw> numbers;
  numbers.push_back(reader.read(rock["radius"], 1));
  numbers.push_back(reader.read(rock["vertices"], 8, true));
  numbers.push_back(reader.read(rock["roughness"], 0.3));
  // A seed for each outline lets a member be written out as a plain body.
  if (rock["seed"]) {
    numbers.push_back(reader.read(rock["seed"], 0, true));
  } else {
    numbers.push_back({0, outline_seeds - 1, true, reader.stream("outline"), "/shape/rock/seed"});
    reader.ranges.push_back(numbers.back());
  }
  return numbers;
}

/// Puts each number into the plan: a plain one into its base, and a range into its list.
struct PlanWriter {
  BodyPlan& plan;
  DrawReader& reader;

  void put(const Value& value, void (*assign)(BodyDef&, double), bool whole = false) const {
    if (value) {
      Draw draw = reader.read(value, 0, whole);
      assign(plan.base, draw.low);
      if (draw.low != draw.high) {
        plan.varied.push_back({std::move(draw), assign});
      }
    }
  }
};

void read_split_into(const Value& value, const PlanWriter& writer) {
  const Fields split(value);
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
      split["generations"],
      [](BodyDef& b, double v) { b.split.generations = static_cast<std::uint32_t>(v); }, true);
  writer.put(split["separation"], [](BodyDef& b, double v) { b.split.separation = v; });
  writer.put(split["scale"], [](BodyDef& b, double v) { b.split.scale = v; });
  writer.put(split["spin_factor"], [](BodyDef& b, double v) { b.split.spin_factor = v; });
  writer.put(split["min_scale"], [](BodyDef& b, double v) { b.split.min_scale = v; });
  writer.put(split["max_scale"], [](BodyDef& b, double v) { b.split.max_scale = v; });
  writer.put(split["min_kick"], [](BodyDef& b, double v) { b.split.min_kick = v; });
  writer.put(split["max_kick"], [](BodyDef& b, double v) { b.split.max_kick = v; });
  if (writer.plan.varied.empty() &&
      (rule.min_scale > rule.max_scale || rule.min_kick > rule.max_kick)) {
    value.fail("has a min_scale above its max_scale, or a min_kick above its max_kick");
  }
}

const Format& body_key_format(std::string_view key) {
  return format_of(format_of(scenario_format(), "bodies"), key);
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

Draw DrawReader::read(const Value& value, double fallback, bool whole) {
  if (!value || value.kind() != Value::Kind::object) {
    const double number = value ? value.number() : fallback;
    return {number, number, whole};
  }
  const Vec2 ends = read_vector(value.at("between"));
  const std::string pointer = pointer_in_population(value);
  ranges.push_back({ends.x(), ends.y(), whole, stream(pointer), pointer});
  return ranges.back();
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

ShapePlan read_shape_plan(const Value& value, DrawReader& reader) {
  if (!value || value.kind() == Value::Kind::text) {
    return {.shared = value ? named_shape(value, reader.scenario) : Shape()};
  }
  const Fields fields(value);
  const Member& form = fields.one_of({"circle", "box", "polygon", "rock"});
  ShapePlan plan{.source = form.value};
  const auto read_pair = [&](const Value& pair) {
    for (const Value number : pair.items()) {
      plan.numbers.push_back(reader.read(number));
    }
  };
  if (form.key == "circle") {
    plan.numbers.push_back(reader.read(form.value));
  } else if (form.key == "box") {
    plan.kind = ShapePlan::Kind::box;
    read_pair(form.value);
  } else if (form.key == "polygon") {
    plan.kind = ShapePlan::Kind::polygon;
    for (const Value point : form.value.items()) {
      read_pair(point);
    }
  } else {
    plan.kind = ShapePlan::Kind::rock;
    plan.numbers = read_rock(Fields(form.value), reader);
  }
  if (std::all_of(plan.numbers.begin(), plan.numbers.end(),
                  [](const Draw& draw) { return draw.low == draw.high; })) {
    plan.shared = plan.at(0);
  }
  return plan;
}

void BodyPlan::vary(std::uint64_t member, BodyDef& def) const {
  for (const Varied& number : varied) {
    number.assign(def, number.draw.at(member));
  }
}

BodyPlan read_body_plan(const Fields& fields, DrawReader& reader) {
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
    writer.put(velocity[0], [](BodyDef& b, double v) { b.velocity.x() = v; });
    writer.put(velocity[1], [](BodyDef& b, double v) { b.velocity.y() = v; });
  }
  writer.put(fields["spin"], [](BodyDef& b, double v) { b.spin = v; });
  writer.put(fields["mass"], [](BodyDef& b, double v) { b.mass = v; });
  writer.put(fields["damping"], [](BodyDef& b, double v) { b.damping = v; });
  writer.put(fields["spin_damping"], [](BodyDef& b, double v) { b.spin_damping = v; });
  const Fields material(fields["material"]);
  writer.put(material["density"], [](BodyDef& b, double v) { b.material.density = v; });
  writer.put(material["restitution"], [](BodyDef& b, double v) { b.material.restitution = v; });
  writer.put(material["friction"], [](BodyDef& b, double v) { b.material.friction = v; });
  return plan;
}

BodyDef read_body(const Fields& fields, std::string name, const Scenario& scenario) {
  DrawReader reader{scenario, "body " + name};
  BodyPlan plan = read_body_plan(fields, reader);
  BodyDef def = std::move(plan.base);
  def.name = std::move(name);
  def.shape = plan.shape.at(0);
  def.position = fields.vector("position").value_or(def.shape.centroid());
  def.angle = fields.number("angle").value_or(0);
  return def;
}

Shape read_shape(const Value& value, const Scenario& scenario) {
  check_format(value, body_key_format("shape"));
  DrawReader reader{scenario, lower_case(value.path())};
  return read_shape_plan(value, reader).at(0);
}

SplitRule read_split_rule(const Value& value, const Scenario& scenario, const SplitRule& defaults) {
  if (value) {
    check_format(value, body_key_format("split"));
  }
  DrawReader reader{scenario, "split"};
  BodyPlan plan;
  plan.base.split = defaults;
  read_split_into(value, {plan, reader});
  return plan.base.split;
}

}  // namespace invar2d::harness
