#include "scenario/body_plan.hpp"

#include <algorithm>
#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/body_keys.hpp"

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
        shapes->push_back(shape);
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
    assign_number(*number.row, number.axis, def, number.draw.at(member));
  }
}

BodyPlan read_body_plan(const ObjectFields& fields, DrawReader& reader) {
  BodyPlan plan{.shape = read_shape_plan(fields["shape"], reader)};
  read_body_keys(body_keys(), fields, "", plan, reader);
  check_split_ranges(fields["split"], plan.base.split);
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
  read_body_keys(find_body_key("split")->parts, ObjectFields(value), "/split", plan, reader);
  check_split_ranges(value, plan.base.split);
  return plan.base.split;
}

}  // namespace invar2d::harness
