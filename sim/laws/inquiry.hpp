#pragma once

#include "laws/findings.hpp"
#include "laws/replay.hpp"
#include "laws/solid.hpp"

namespace invar2d::detail::laws {

/// A large world has each of its costly checks once in so many steps. It is prime, so that it keeps
/// time with nothing that a game does.
inline constexpr std::uint32_t sampling_period = 59;

/// What every law is handed.
struct Inquiry {
  explicit Inquiry(const Subject& of)
      : subject(of), replay(subject, witnessed), findings(of.bodies, of.joints) {}

  const Subject subject;
  Witnessed witnessed;
  Replay replay;
  Findings findings;
  TouchFinder touches{subject};
  Views<Figure> figures;
  Views<Limbs> limbs;
  bool checks_all = true;
  bool has_conveyors = false;
  bool has_one_way_bodies = false;
  bool has_one_way_tiles = false;
  bool has_kinematic = false;  ///< or has had
  std::uint32_t turn = 0;      ///< of the sample, in this step
  /// The bodies whose overlaps or joints the user has put wrong, and those that are crushed on
  /// purpose. What it takes to mend that breaks no law.
  std::vector<std::uint32_t> excused;
  // What jams.hpp has found in this step
  std::vector<std::uint64_t> squeezed;
  std::vector<std::uint32_t> crushing;

  /// On purpose. That begins some steps before the body is deep enough for its event.
  [[nodiscard]] bool is_crushed(std::uint32_t body) const {
    return subject.bodies.is(body, status::crushed) || std::ranges::count(crushing, body) > 0;
  }

  /// Whether the body or joint in that slot has its costly checks in this step. They come in
  /// eight bursts, as code that runs once in a step runs several times slower.
  [[nodiscard]] bool samples(std::uint32_t slot) const {
    return checks_all || slot % 8 * 8 == turn;
  }

  [[nodiscard]] bool has_one_way() const { return has_one_way_bodies || has_one_way_tiles; }
  /// Whether this step has a search for all pairs that lie in each other.
  [[nodiscard]] bool searches() const { return checks_all || turn == sampling_period - 1; }
  [[nodiscard]] bool has_sample() const { return checks_all || turn % 8 == 0; }

  /// `part` is as for a `Solid`.
  Solid solid_of(std::uint32_t body, std::uint16_t part = 0) {
    if (body < first_body_slot) {
      return {subject.def, body == tiles_slot, part};
    }
    const Shape& shape = subject.catalog->entries[body].shape;
    if (shape.is_circle()) {
      return Solid(shape.radius());
    }
    if (shape.kind() == ShapeKind::polygon && shape.rounding() == 0) {
      return {figures.of(shape, body, subject.bodies.thickness[body]), shape.radius()};
    }
    return {limbs.of(shape, body), shape.radius(), part};
  }
};

}  // namespace invar2d::detail::laws
