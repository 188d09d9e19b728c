#pragma once

#include <optional>
#include <vector>

#include "collide/narrow_phase.hpp"

namespace invar2d::detail {

/// A body's straight path, from where it is at time 0 of a search.
struct Sweep {
  std::uint32_t body = 0;
  V2 position;
  double angle = 0;
  Motion motion;
  std::uint16_t sensor = 0;  ///< as in `Encounter`
};

struct TimeOfImpact {
  double time = 0;
  V2 shift;
  /// The search ran out of work here, and cannot vouch for the rest of the path.
  bool unsure = false;
};

/// Finds when a pair first touches and approaches faster than `least_speed`.
/// A slower approach is left to the contacts in the middle of the step.
/// A sensor need only touch. A pair that only clips may be missed: by 2% of its thickness, or by
/// 25% in a long search. The work of a search is bounded, and depends on nothing but the pair.
class ImpactSearch {
 public:
  /// The contacts of a pair are all found within this share of its thickness at the time given.
  static constexpr double margin_share = 1e-6;

  std::optional<TimeOfImpact> first_impact(const Scene& scene, const Sweep& a, const Sweep& b,
                                           double duration, double least_speed);

  NarrowPhase& narrow() { return narrow_; }

  /// How often the last search looked at the pair's shapes.
  [[nodiscard]] std::uint32_t looks() const { return looks_; }

 private:
  struct Search;
  struct Approach {
    double depth = 0;
    double speed = 0;
  };

  std::optional<TimeOfImpact> search_bodies(Search& search, double duration);
  std::optional<TimeOfImpact> search_image(Search& search, double from, double to);
  std::optional<TimeOfImpact> advance(Search& search, double from, double to);
  std::optional<Approach> deepest_approach(Search& search, double time, double margin);
  double refine(Search& search, double clear, bool touched, double hit, Approach approach);

  std::uint32_t looks_ = 0;
  NarrowPhase narrow_;
  std::vector<Contact> contacts_;
};

}  // namespace invar2d::detail
