#pragma once

#include "fracture/piece.hpp"
#include "geometry/probe.hpp"

// `halves` and `arcade` put fragments beyond their parent's outline, where something may be in the
// way.

namespace invar2d::detail {

/// What is solid to the fragments of one parent.
class Obstacles {
 public:
  virtual ~Obstacles() = default;

  /// The share of its motion after which the probe is stopped, or 1. One that starts sunk in may
  /// leave, but goes no deeper.
  [[nodiscard]] virtual double free_share(const Probe& probe) const = 0;
  [[nodiscard]] virtual bool overlap(const Probe& probe) const = 0;
};

/// How far `way_to_free_place` looks, in radii of the parent plus the fragment.
inline constexpr double free_place_range = 1;

/// The share of `offset` by which a fragment can move from where it is.
double free_share_of(const Obstacles& obstacles, const Piece& fragment, V2 offset);

/// The move that takes a fragment to a near place where it overlaps nothing and is on its parent's
/// side of everything. Zero if it is in such a place. If there is none, the move that puts its
/// middle inside the parent, from where contacts push it the right way.
V2 way_to_free_place(const Obstacles& obstacles, const Piece& parent, const Piece& fragment);

}  // namespace invar2d::detail
