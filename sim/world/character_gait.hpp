#pragma once

#include <invar2d/character.hpp>
#include <optional>
#include <vector>

#include "world/character_push.hpp"
#include "world/character_walker.hpp"

namespace invar2d::detail {

struct PushedAlong {
  BodyId body;
  V2 way;
};

/// What a character's way has done to dynamic bodies.
struct Encounters {
  V2 pushing;  ///< the part of its way on which it pushed
  std::vector<PushedAlong> pushed;
  /// They have too little room for the solver, which looks half a step ahead.
  bool cramped = false;
  bool stopped = false;        ///< by one
  std::optional<Stop> nudged;  ///< one that it could not be sure of pushing, and leans on
};

/// How a walker takes slopes and steps, and pushes what is in its way.
class Gait {
 public:
  Gait(Walker& walker, const SlideOptions& options);

  [[nodiscard]] V2 up() const { return up_; }
  [[nodiscard]] double step_height() const { return step_height_; }
  [[nodiscard]] bool is_walkable(V2 normal) const { return dot(normal, up_) >= least_level_; }
  [[nodiscard]] const Encounters& encounters() const { return encounters_; }

  /// Whether it would drive what it has pushed by a face, where it is now. A corner or a slant,
  /// which a jump may have brought there, could wedge that against the floor.
  [[nodiscard]] bool ends_square_to_pushed() const;

  /// What it would stand on, if it dropped by up to `reach`.
  [[nodiscard]] std::optional<Stop> footing(double reach) const;
  /// Drops onto that.
  std::optional<Stop> drop(double reach);

  // These return whether something stopped it.

  /// Along x, up any slope that it can stand on.
  bool cross(double way) { return cross(way, false); }
  /// The same from a stand: also down slopes, and up and down steps.
  bool follow_ground(double way);
  /// Along y, past any surface that is too steep to stand on.
  bool rise_or_fall(double way);

  /// Whether its moves push from now on.
  void set_pushing(bool pushes) { pushes_ = pushes; }

 private:
  bool cross(double way, bool takes_steps);
  /// Takes what it has gone off `way`. Returns false, and stays, if there is no step to take.
  bool step_up(double& way);
  [[nodiscard]] bool bears(const Stop& stop, V2 position) const;
  [[nodiscard]] bool is_dynamic(const Stop& stop) const;
  [[nodiscard]] bool can_drive(V2 normal, V2 direction) const;
  std::optional<Stop> walk_and_push(V2 motion);

  bool clear_way(V2 motion);
  void push_along(BodyId body, V2 direction, double way);

  Walker& walker_;
  SlideOptions options_;
  V2 up_;
  double least_level_;  ///< the cosine of the steepest slope
  double steepest_;     ///< its tangent
  double to_feet_;      ///< from its position
  double step_height_;
  bool pushes_ = false;
  Encounters encounters_;
};

}  // namespace invar2d::detail
