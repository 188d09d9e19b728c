// What a world is made of.

#include <nanobind/ndarray.h>

#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>

#include "fields.hpp"
#include "parts.hpp"

namespace invar2d::python {
namespace {

using namespace nb::literals;

void bind_shape(nb::module_& module) {
  nb::class_<Shape> shape(module, "Shape", "Centred on its centroid. It never changes.");
  shape.def_static("circle", &Shape::circle, "radius"_a, "A disc.")
      .def_static("box", &Shape::box, "width"_a, "height"_a, "A polygon of four corners.")
      .def_static(
          "polygon", [](const Many<Vec2>& points) { return Shape::polygon(points.items); },
          "points"_a, "Convex or concave, wound either way.")
      .def_static("rock", &Shape::rock, "radius"_a, "vertices"_a, "roughness"_a, "random"_a,
                  "Each vertex is at the radius, give or take that share of it.")
      .def_static("capsule", &Shape::capsule, "length"_a, "radius"_a,
                  "Its caps' centres are at ±length/2 on x.")
      .def_static("segment", &Shape::segment, "start"_a, "end"_a, "A chain of two points.")
      .def_static(
          "chain",
          [](const Many<Vec2>& points, bool loop) { return Shape::chain(points.items, loop); },
          "points"_a, "loop"_a = false, "Solid on both sides. No dynamic body can have one.")
      .def("rounded", &Shape::rounded, "radius"_a, "A convex polygon, grown by that all round.")
      .def("scaled", &Shape::scaled, "factor"_a, "With all lengths multiplied.")
      .def_prop_ro("kind", &Shape::kind)
      .def_prop_ro("radius", &Shape::radius, "From the centroid to the farthest point.")
      .def_prop_ro("area", &Shape::area)
      .def_prop_ro("second_moment", &Shape::second_moment,
                   "The moment of inertia at a density of 1.")
      .def_prop_ro("centroid", &Shape::centroid, "Among the points that it was made from.")
      .def_prop_ro("vertices", &Shape::vertices, "About the centroid.")
      .def_prop_ro("rounding", &Shape::rounding)
      .def_prop_ro("is_loop", &Shape::is_loop)
      .def("contains", nb::overload_cast<const Shape&, const Pose&, const Vec2&>(&contains),
           "pose"_a, "point"_a, "Whether it would hold the point at that pose.")
      .def("overlaps",
           nb::overload_cast<const Shape&, const Pose&, const Shape&, const Pose&>(&overlaps),
           "pose"_a, "other"_a, "other_pose"_a, "Whether the two would overlap at those poses.")
      .def("cast_ray",
           nb::overload_cast<const Shape&, const Pose&, const Vec2&, const Vec2&>(&cast_ray),
           "pose"_a, "start"_a, "end"_a, "Where a ray would hit it at that pose.");
  compare_by_properties(shape);

  bind_value<Part>(module, "Part", "One shape of a compound.", field("shape", &Part::shape),
                   field("position", &Part::position,
                         "Of its centroid; by default, where its own points put it."),
                   field("angle", &Part::angle),
                   field("material", &Part::material, "In place of its body's."),
                   field("name", &Part::name),
                   field("sensor", &Part::sensor, "It has no mass, and only reports contacts."));
  shape
      .def_static("compound", &Shape::compound, "parts"_a, "density"_a = 1.0,
                  "The density is that of the parts that have none.")
      .def_prop_ro("parts", [](const Shape& self) {
        return std::vector(self.parts().begin(), self.parts().end());
      });
}

template <class Cell>
using Grid = nb::ndarray<const Cell, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// NumPy takes nested lists too, and refuses uneven ones.
template <class Cell>
Grid<Cell> as_grid(nb::handle rows, const char* type, const char* name) {
  const nb::object array = nb::module_::import_("numpy").attr("asarray")(rows);
  // Any text would pass for true.
  const bool has_numbers =
      nb::cast<std::string>(array.attr("dtype").attr("kind")).find_first_of("biuf") == 0;
  Grid<Cell> grid;
  if (!has_numbers || !nb::try_cast(array.attr("astype")(type, "C"), grid)) {
    throw Error(std::string(name) + " must have rows and columns of numbers");
  }
  return grid;
}

void make_tile_map(TileMap* self, nb::handle cells, const Vec2& tile_size,
                   std::pair<std::int64_t, std::int64_t> first, bool solid_outside,
                   std::vector<TileKind> kinds, nb::handle cell_kinds) {
  const Grid<bool> solid = as_grid<bool>(cells, "bool", "cells");
  std::vector<std::uint16_t> numbers;
  if (!cell_kinds.is_none()) {
    const Grid<std::int64_t> given = as_grid<std::int64_t>(cell_kinds, "int64", "cell_kinds");
    if (given.shape(0) != solid.shape(0) || given.shape(1) != solid.shape(1)) {
      throw Error("cell_kinds must have the rows and columns of cells");
    }
    for (const std::int64_t number : std::span(given.data(), given.size())) {
      if (!std::in_range<std::uint16_t>(number)) {
        throw Error("cell_kinds cannot hold " + std::to_string(number));
      }
      numbers.push_back(static_cast<std::uint16_t>(number));
    }
  }
  new (self) TileMap{tile_size.x(),
                     tile_size.y(),
                     first.first,
                     first.second,
                     static_cast<std::int64_t>(solid.shape(1)),
                     static_cast<std::int64_t>(solid.shape(0)),
                     std::vector<bool>(solid.data(), solid.data() + solid.size()),
                     solid_outside,
                     std::move(kinds),
                     std::move(numbers)};
}

void bind_tiles(nb::module_& module) {
  bind_value<TileKind>(
      module, "TileKind", "A tile that is more than a plain solid cell.",
      field("shape", &TileKind::shape, "From the cell's low corner; None for the whole cell."),
      field("one_way", &TileKind::one_way), field("material", &TileKind::material));
  nb::class_<TileMap>(module, "TileMap", "A grid of solid and empty cells.")
      .def(
          "__init__", make_tile_map, "cells"_a, "tile_size"_a = Vec2(1, 1), nb::kw_only(),
          "first"_a = std::pair(0, 0), "solid_outside"_a = false,
          "kinds"_a = std::vector<TileKind>(), "cell_kinds"_a = nb::none(),
          "cells[r][c] is solid unless it is 0, and spans c to c + 1 tiles in x, and r to r + 1 in "
          "y.\n\nfirst: The column and "
          "the row of cells[0][0].\ncell_kinds: For each cell, its place among kinds from 1, or 0.")
      .def(
          "solid",
          [](const TileMap& self, std::int32_t column, std::int32_t row) {
            return self.solid(column, row);
          },
          "column"_a, "row"_a, "Whether that cell is.");
}

}  // namespace

void bind_values(nb::module_& module) {
  bind_value<Pose>(module, "Pose", "Where a shape's centroid is, and how far it is turned.",
                   field("position", &Pose::position), field("angle", &Pose::angle));
  bind_value<Material>(
      module, "Material", "What is None is the world's.", field("density", &Material::density),
      field("restitution", &Material::restitution), field("friction", &Material::friction),
      field("rolling_resistance", &Material::rolling_resistance));
  bind_shape(module);
  bind_tiles(module);
  bind_value<Line>(module, "Line", "In world coordinates.", field("point", &Line::point),
                   field("direction", &Line::direction));
  bind_value<SplitRule>(
      module, "SplitRule", "How a body breaks. Fragments inherit it.",
      field("mode", &SplitRule::mode),
      field("separation", &SplitRule::separation, "The speed at which fragments part."),
      field("generations", &SplitRule::generations, "How many more times it may split."),
      field("scale", &SplitRule::scale, "Of halves."),
      field("spin_factor", &SplitRule::spin_factor, "Of halves."),
      field("child_shapes", &SplitRule::child_shapes, "Of halves."),
      field("lossy", &SplitRule::lossy, "Of an arcade split."),
      field("min_scale", &SplitRule::min_scale, "Of an arcade split."),
      field("max_scale", &SplitRule::max_scale, "Of an arcade split."),
      field("min_kick", &SplitRule::min_kick, "Of an arcade split."),
      field("max_kick", &SplitRule::max_kick, "Of an arcade split."));
  bind_value<Motor>(module, "Motor",
                    "Drives a joint toward a speed, with at most that torque or force.",
                    field("speed", &Motor::speed), field("max_torque", &Motor::max_torque),
                    field("max_force", &Motor::max_force));
  bind_value<Attraction>(module, "Attraction", "The potential −constant·m₁m₂/√(r² + softening²).",
                         field("constant", &Attraction::constant),
                         field("softening", &Attraction::softening));
  bind_value<PairMaterial>(module, "PairMaterial", "The material of contacts between two groups.",
                           field("groups", &PairMaterial::groups),
                           field("restitution", &PairMaterial::restitution),
                           field("friction", &PairMaterial::friction),
                           field("rolling_resistance", &PairMaterial::rolling_resistance));
  bind_value<SlideOptions>(module, "SlideOptions",
                           "For a character that takes slopes and steps, rides and pushes.",
                           field("max_slope", &SlideOptions::max_slope, "In radians."),
                           field("max_step", &SlideOptions::max_step, "As a share of its height."),
                           field("max_push_mass", &SlideOptions::max_push_mass));
}

}  // namespace invar2d::python
