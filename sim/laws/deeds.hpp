#pragma once

#include <invar2d/shape.hpp>
#include <optional>
#include <span>

#include "laws/inquiry.hpp"

// What the user asks for between steps must be what the bodies get.

namespace invar2d::detail::laws {

/// All that the user can change of a body.
struct Condition {
  Moment moment;
  Wrench lasting;
  Wrench next;
  double mass = 0;
};

Condition condition_of(const Subject& subject, std::uint32_t body);

/// The arguments of an operation on a body.
struct Deed {
  Wrench impulse;
  Wrench next;              ///< a force for the next step alone
  std::optional<V2> point;  ///< of those two
  std::optional<Wrench> lasting;
  double velocity_factor = 1;
  double spin_factor = 1;
  std::optional<Motion> motion;
  std::optional<Pose> pose;
};

void check_deed(Inquiry& inquiry, std::uint32_t body, const Condition& before, const Deed& deed);
/// Also for a change, which leaves the force of the `next` step alone.
void check_spawn(Inquiry& inquiry, std::uint32_t body, const BodyDef& def, const Wrench& next = {});

/// Fragments share their parent's forces by their masses. Those of a cut lie beside its line.
void check_fragments(Inquiry& inquiry, std::span<const BodyId> fragments, const Condition& parent,
                     const std::optional<Line>& cut);
/// Each solid part of `whole` is set free just where it was.
void check_freed_parts(Inquiry& inquiry, std::span<const BodyId> fragments, const Moment& parent,
                       const Shape& whole);

}  // namespace invar2d::detail::laws
