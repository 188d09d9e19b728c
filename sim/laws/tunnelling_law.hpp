#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// A solid, and the way that it went in the step.
struct Traveller {
  std::uint32_t body = 0;
  const Solid& solid;
  std::span<const Knot> path;
  V2 shift;  ///< to the image that is meant
};

/// Follows the probes of each of two solids through the other. One that comes out on another side
/// than it went in has passed through.
class TunnellingLaw {
 public:
  explicit TunnellingLaw(Inquiry& inquiry) : inquiry_(inquiry) {}

  /// Notes in `watched` a probe that is left inside, and goes on from one that `earlier` has.
  void check(const Traveller& a, const Traveller& b, const WatchedOverlap& earlier,
             WatchedOverlap& watched);

 private:
  struct Passage {
    bool inside = false;
    V2 way_in;  ///< zero if it is not known
    double depth = 0;
  };

  void line_up(const Traveller& a, const Traveller& b);
  /// True if it passed through.
  bool follow(const Probe& probe, bool of_a, const Traveller& other, Passage& passage);

  Inquiry& inquiry_;
  std::vector<std::array<Frame, 2>> frames_;  ///< of both, at the same times
  std::vector<Crossing> crossings_;
};

}  // namespace invar2d::detail::laws
