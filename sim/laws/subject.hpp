#pragma once

#include <invar2d/settings.hpp>
#include <memory>
#include <vector>

#include "collide/contact.hpp"
#include "laws/memory.hpp"
#include "model/applied_forces.hpp"
#include "model/catalog.hpp"
#include "model/joint_graph.hpp"

// The checker shares the engine's data, vectors and trigonometry, and none of its formulas.

namespace invar2d::detail::laws {

/// All that the laws read of a world.
struct Subject {
  const WorldDef& def;
  const Bodies& bodies;
  const std::shared_ptr<const Catalog>& catalog;
  const std::vector<Joint>& joints;
  const JointGraph& joint_graph;
  const std::vector<AppliedForce>& forces;
  const std::vector<PairTouch>& touches;
  const std::vector<std::uint64_t>& entangled;
  const std::uint64_t& steps;
  LawMemory& memory;

  [[nodiscard]] V2 size() const { return {def.size.x(), def.size.y()}; }
  [[nodiscard]] V2 gravity() const { return {def.gravity.x(), def.gravity.y()}; }
  [[nodiscard]] bool wraps() const { return def.boundary == Boundary::wrap; }

  /// The shortest among the images of an offset.
  [[nodiscard]] V2 short_way(V2 offset) const {
    return wraps()
               ? V2{std::remainder(offset.x, def.size.x()), std::remainder(offset.y, def.size.y())}
               : offset;
  }
  /// The unit of a pair's lengths: the thickness of the thinner of those that move. The law of mass
  /// holds each thickness to the body's outline.
  [[nodiscard]] double thickness(std::uint32_t a, std::uint32_t b) const {
    const bool by_a = !bodies.has(b, flag::moves) ||
                      (bodies.has(a, flag::moves) && bodies.thickness[a] < bodies.thickness[b]);
    return bodies.thickness[by_a ? a : b];
  }
};

inline double size_of(V2 vector) { return std::abs(vector.x) + std::abs(vector.y); }

/// What rounding can do to a coordinate of that size in a step of thousands of substeps.
inline double blur_of(double size) { return 2e-12 * size; }

/// Whether the declared world lets two bodies push each other.
bool are_solid(const Subject& subject, std::uint32_t a, std::uint32_t b);

/// A body, and which of its parts or kinds of tile is meant: from 1, or 0 for none.
struct Side {
  std::uint32_t body = 0;
  std::uint16_t part = 0;
};

/// What the declared world gives a pair, with every value set but the density.
Material declared_material(const Subject& subject, Side a, Side b);
/// Not for the walls or the tiles.
const Shape& declared_shape(const Subject& subject, Side side);
/// The direction from which it stops a visitor, in its own frame; zero for all.
V2 declared_one_way(const Subject& subject, Side side, std::uint32_t visitor);
inline bool has_one_way_body(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  return declared_one_way(subject, {a}, b) != V2{} || declared_one_way(subject, {b}, a) != V2{};
}
/// As `Subject::thickness`, of those parts.
double thickness_between(const Subject& subject, Side a, Side b);

/// Looks pairs up among the engine's touches. It is quickest if they come in the order of keys.
class TouchFinder {
 public:
  explicit TouchFinder(const Subject& subject) : subject_(subject) {}

  /// The deepest between solid parts. Null if the engine found none in the step.
  const PairTouch* between(std::uint32_t a, std::uint32_t b);

 private:
  const Subject& subject_;
  std::size_t place_ = 0;  ///< where the last search ended
};

}  // namespace invar2d::detail::laws
