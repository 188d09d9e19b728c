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

/// The restitution and friction that the declared world gives a pair.
Surface declared_surface(const Subject& subject, std::uint32_t a, std::uint32_t b);

/// Null if the engine found no contact between them in the step.
const PairTouch* touch_between(const Subject& subject, std::uint32_t a, std::uint32_t b);

}  // namespace invar2d::detail::laws
