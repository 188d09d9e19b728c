#include "scenario/shape_plan.hpp"

#include <algorithm>
#include <utility>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "scenario/body_keys.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/key_formats.hpp"

namespace invar2d::harness {
namespace {

using ShapeMaker = std::function<Shape(std::uint64_t)>;

/// The value of a shape's key.
struct ShapeText {
  const Value& value;
  std::string pointer;
  DrawReader& reader;

  [[nodiscard]] Draw number(const std::string& key, double fallback = 0, bool whole = false) const {
    return reader.read(ObjectFields(value)[key], pointer + "/" + key, fallback, whole);
  }

  /// Gives a member's points.
  [[nodiscard]] auto points() const {
    std::vector<std::array<Draw, 2>> draws;
    for (const Value point : value.items()) {
      draws.push_back(reader.read_pair(point, pointer + "/" + std::to_string(draws.size())));
    }
    return [draws = std::move(draws)](std::uint64_t member) {
      std::vector<Vec2> drawn;
      drawn.reserve(draws.size());
      for (const std::array<Draw, 2>& point : draws) {
        drawn.emplace_back(point[0].at(member), point[1].at(member));
      }
      return drawn;
    };
  }
};

ShapeMaker read_circle(const ShapeText& text) {
  return [radius = text.reader.read(text.value, text.pointer)](std::uint64_t member) {
    return Shape::circle(radius.at(member));
  };
}

ShapeMaker read_box(const ShapeText& text) {
  return [size = text.reader.read_pair(text.value, text.pointer)](std::uint64_t member) {
    return Shape::box(size[0].at(member), size[1].at(member));
  };
}

ShapeMaker read_polygon(const ShapeText& text) {
  return [points = text.points()](std::uint64_t member) { return Shape::polygon(points(member)); };
}

ShapeMaker read_rock(const ShapeText& text) {
  constexpr double outline_seeds = 0x1p48;
  const Draw radius = text.number("radius", 1);
  const Draw vertices = text.number("vertices", 8, true);
  const Draw roughness = text.number("roughness", 0.3);
  // A seed for each outline lets a member be written out as a plain body.
  Draw seed = text.number("seed", 0, true);
  if (!ObjectFields(text.value)["seed"]) {
    const std::string part = text.pointer == "/shape/rock" ? "" : text.pointer;
    seed = {0, outline_seeds - 1, true, text.reader.stream("outline" + part),
            text.pointer + "/seed"};
    text.reader.ranges.push_back(seed);
  }
  return [=](std::uint64_t member) {
    Random outline = Random::stream(static_cast<std::uint64_t>(seed.at(member)), "rock");
    return Shape::rock(radius.at(member), static_cast<int>(vertices.at(member)),
                       roughness.at(member), outline);
  };
}

ShapeMaker read_capsule(const ShapeText& text) {
  const Draw length = text.number("length");
  const Draw radius = text.number("radius");
  return [=](std::uint64_t member) { return Shape::capsule(length.at(member), radius.at(member)); };
}

ShapeMaker read_segment(const ShapeText& text) {
  return [points = text.points()](std::uint64_t member) { return Shape::chain(points(member)); };
}

ShapeMaker read_chain(const ShapeText& text) {
  const ObjectFields chain(text.value);
  const Value list = chain["points"];
  return [points = ShapeText{list, text.pointer + "/points", text.reader}.points(),
          loop = chain["loop"] && chain["loop"].boolean()](std::uint64_t member) {
    return Shape::chain(points(member), loop);
  };
}

std::function<Part(std::uint64_t)> read_part(const ShapeText& text) {
  const ObjectFields fields(text.value);
  const ShapePlan shape = read_shape_plan(fields["shape"], text.pointer + "/shape", text.reader);
  std::optional<std::array<Draw, 2>> position;
  if (fields["position"]) {
    position = text.reader.read_pair(fields["position"], text.pointer + "/position");
  }
  const Draw angle = text.number("angle");
  const BodyPlan material =
      read_material_plan(fields["material"], text.pointer + "/material", text.reader);
  const std::string name = fields.text("name");
  const bool sensor = fields["sensor"] && fields["sensor"].boolean();
  return [=](std::uint64_t member) {
    Part part{shape.at(member), {}, angle.at(member), material.material_at(member), name, sensor};
    if (position) {
      part.position = Vec2((*position)[0].at(member), (*position)[1].at(member));
    }
    return part;
  };
}

ShapeMaker read_parts(const ShapeText& text) {
  std::vector<std::function<Part(std::uint64_t)>> makers;
  for (const Value part : text.value.items()) {
    makers.push_back(
        read_part({part, text.pointer + "/" + std::to_string(makers.size()), text.reader}));
  }
  return [makers = std::move(makers),
          density = text.reader.scenario.world.density](std::uint64_t member) {
    std::vector<Part> parts;
    parts.reserve(makers.size());
    for (const auto& make : makers) {
      parts.push_back(make(member));
    }
    return Shape::compound(parts, density);
  };
}

struct ShapeForm {
  Key key;
  ShapeMaker (*read)(const ShapeText&) = nullptr;
  bool takes_round = false;
};

Format shape_record(const std::vector<ShapeForm>& forms, std::string name) {
  std::vector<Key> all;
  all.reserve(forms.size() + 1);
  for (const ShapeForm& form : forms) {
    all.push_back(form.key);
  }
  all.push_back({"round", keys::non_negative(),
                 "Beside a box or a convex polygon: grows the outline by this radius."});
  return keys::record(std::move(all), std::move(name));
}

std::vector<ShapeForm> list_shape_forms() {
  using namespace keys;
  constexpr double largest_exact_whole = 0x1p53;
  const Format rock = record({
      {"radius", positive(), "The mean distance of the vertices from the centre. Default: 1."},
      {"vertices", whole(3, max_polygon_vertices), "How many, evenly spaced. Default: 8."},
      {"roughness",
       {.kind = Format::Kind::number, .low = 0, .high = 1, .below_high = true},
       "Each vertex is at the radius times a draw from 1 - this to 1 + this. Default: 0.3."},
      {"seed", whole(0, largest_exact_whole), "Fixes the outline, whatever the scenario's seed."},
  });
  const Format capsule = record({
      {"length", positive(), "Between the centres of its caps, along x.", required},
      {"radius", positive(), "Of its caps.", required},
  });
  const Format chain = record({
      {"points", list(vector(), 2, max_polygon_vertices, "points"), "In order.", required},
      {"loop", boolean(), "Joins the last point to the first."},
  });
  std::vector<ShapeForm> forms{
      {{"circle", positive(), "A disc of this radius."}, read_circle},
      {{"box", two(positive()), "A rectangle: [width, height]."}, read_box, true},
      {{"polygon", list(vector(), 3, max_polygon_vertices, "vertices"),
        "A simple polygon, convex or concave, wound either way."},
       read_polygon,
       true},
      {{"rock", rock, "A seeded, irregular polygon."}, read_rock},
      {{"capsule", capsule, "A rectangle with round ends."}, read_capsule},
      {{"segment", two(vector(), "points"), "A line, for a static or kinematic body."},
       read_segment},
      {{"chain", chain, "Lines without seams, for a static or kinematic body."}, read_chain},
  };
  const Format part = record({
      {"shape", either(text(), shape_record(forms, "part_shape")), "A shape, or the name of one.",
       required},
      {"position", vector(), "Of its centroid. Without it, a polygon stays where it is drawn."},
      {"angle", number(), "About its centroid."},
      {"material", material(), "In place of the body's."},
      {"name", text(), "For events, triggers and checks."},
      {"sensor", boolean(), "It has no mass, and only reports contacts."},
  });
  forms.push_back(
      {{"parts", list(part, 1, max_polygon_vertices, "parts"), "One body of several shapes."},
       read_parts});
  return forms;
}

const std::vector<ShapeForm>& shape_forms() {
  static const std::vector<ShapeForm> forms = list_shape_forms();
  return forms;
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

const ShapeForm& form_of_shape(const ObjectFields& fields) {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all;
    for (const ShapeForm& form : shape_forms()) {
      all.emplace_back(form.key.name);
    }
    return all;
  }();
  const auto found = std::find(names.begin(), names.end(), fields.one_of(names).key);
  return shape_forms()[static_cast<std::size_t>(found - names.begin())];
}

}  // namespace

Format keys::shape() { return shape_record(shape_forms(), "shape"); }

Shape ShapePlan::at(std::uint64_t member) const {
  return shared ? *shared : located(source, [&] { return make(member); });
}

ShapePlan read_shape_plan(const Value& value, const std::string& pointer, DrawReader& reader) {
  if (!value || value.kind() == Value::Kind::text) {
    return {.shared = value ? named_shape(value, reader.scenario) : Shape(), .source = value};
  }
  const ObjectFields fields(value);
  const ShapeForm& form = form_of_shape(fields);
  const auto earlier_ranges = static_cast<std::ptrdiff_t>(reader.ranges.size());
  ShapePlan plan{.source = fields[form.key.name]};
  plan.make = form.read({plan.source, pointer + "/" + form.key.name, reader});
  if (const Value round = fields["round"]) {
    if (!form.takes_round) {
      round.fail(R"(goes only with a "box" or a convex "polygon")");
    }
    plan.make = [sharp = std::move(plan.make), radius = reader.read(round, pointer + "/round"),
                 round](std::uint64_t member) {
      const Shape shape = sharp(member);
      return located(round, [&] { return shape.rounded(radius.at(member)); });
    };
  }
  if (std::all_of(reader.ranges.begin() + earlier_ranges, reader.ranges.end(),
                  [](const Draw& draw) { return draw.low == draw.high; })) {
    plan.shared = plan.at(0);
  }
  return plan;
}

Shape read_shape(const Value& value, std::string owner, const Scenario& scenario) {
  DrawReader reader{scenario, std::move(owner)};
  return read_shape_plan(value, "/shape", reader).at(0);
}

bool has_lines(const Shape& shape) {
  return shape.kind() == ShapeKind::chain ||
         std::ranges::any_of(shape.parts(), [](const Part& part) { return has_lines(part.shape); });
}

}  // namespace invar2d::harness
