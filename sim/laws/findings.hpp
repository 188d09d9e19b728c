#pragma once

#include <array>
#include <cstdint>
#include <invar2d/laws.hpp>

#include "model/joints.hpp"

namespace invar2d::detail::laws {

/// The ways to break each law, in the order of the laws. explain.cpp has the words for each.
enum class Clause : std::uint8_t {
  energy_gained,
  energy_lost,
  energy_overflowed,
  shot_out,
  sunk_in,
  rests_deep,
  met_late,
  no_contact,
  stays_entangled,
  slips_out,
  passed_through,
  buried,
  passed_one_way,
  pulls,
  outside_cone,
  wrong_friction,
  wrong_bounce,
  throws_apart,
  off_the_shapes,
  wrong_normal,
  across_a_gap,
  pushed_too_far,
  wrong_lever,
  not_solid,
  wrong_side,
  wrong_rolling,
  joint_open,
  joint_turned,
  past_limit,
  locked_askew,
  limit_bounces,
  motor_too_strong,
  motor_idle,
  holds_freedom,
  joint_misread,
  drive_missing,
  wrong_pull,
  unbroken,
  broke_early,
  wrong_position,
  wrong_angle,
  wrong_velocity,
  wrong_spin,
  motion_not_given,
  pose_not_given,
  force_not_given,
  kind_not_given,
  wrong_spring,
  wrong_damper,
  wrong_attraction,
  long_correction,
  restless_sleeper,
  unsupported_sleeper,
  wrong_mass,
  wrong_centroid,
  wrong_inertia,
  wrong_cut,
  wrong_part,
  wrong_size,
};

constexpr Law law_of(Clause clause) {
  return clause < Clause::sunk_in          ? Law::energy
         : clause < Clause::passed_through ? Law::penetration
         : clause < Clause::pulls          ? Law::tunnelling
         : clause < Clause::joint_open     ? Law::contact
         : clause < Clause::wrong_position ? Law::joint
         : clause < Clause::wrong_mass     ? Law::motion
                                           : Law::mass;
}

inline constexpr std::uint32_t nobody = ~std::uint32_t{0};

/// What one check found, by slots.
struct Evidence {
  std::uint32_t a = nobody;
  std::uint32_t b = nobody;
  double found = 0;
  double expected = 0;
  std::uint32_t joint = nobody;
};

/// A handle of generation 0 stands for none.
struct Finding {
  double value = 0;
  Clause clause = Clause::energy_gained;
  BodyId a;
  BodyId b;
  JointId joint;
  double found = 0;
  double expected = 0;
  // What drove it, if the scenario's own doing is behind it.
  BodyId bumper;
  BodyId conveyor;  ///< that drives a body against something else
  BodyId crushed;   ///< between these two, of which the first is kinematic
  BodyId presser;
  BodyId anvil;
  bool is_crushable = false;
  bool attracted = false;
};

/// The worst of each law in one step.
class Findings {
 public:
  explicit Findings(const Bodies& bodies, const std::vector<Joint>& joints)
      : bodies_(&bodies), joints_(&joints) {}

  /// A value that is no number comes of a state that is not finite, which has a gate of its own.
  void note(Clause clause, double value, const Evidence& evidence) {
    if (Finding& worst = (*this)[law_of(clause)]; value > worst.value) {
      const JointId joint = evidence.joint == nobody
                                ? JointId{}
                                : JointId{evidence.joint, (*joints_)[evidence.joint].generation};
      worst = {value, clause,         id_of(evidence.a), id_of(evidence.b),
               joint, evidence.found, evidence.expected};
    }
  }

  [[nodiscard]] BodyId id_of(std::uint32_t body) const {
    return body == nobody ? BodyId{} : BodyId{body, bodies_->generation[body]};
  }
  Finding& operator[](Law law) { return worst_[static_cast<std::size_t>(law)]; }
  const Finding& operator[](Law law) const { return worst_[static_cast<std::size_t>(law)]; }
  void clear() { worst_ = {}; }

 private:
  const Bodies* bodies_;
  const std::vector<Joint>* joints_;
  std::array<Finding, law_names.size()> worst_;
};

}  // namespace invar2d::detail::laws
