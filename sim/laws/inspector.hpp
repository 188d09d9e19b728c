#pragma once

#include <invar2d/events.hpp>
#include <set>

#include "laws/deeds.hpp"
#include "laws/energy_law.hpp"
#include "laws/folding.hpp"
#include "laws/joint_loads.hpp"
#include "laws/mass_law.hpp"
#include "laws/overlaps.hpp"

namespace invar2d::detail::laws {

/// Holds a world to the seven laws. It keeps its own copy of the bodies, hears each impulse as the
/// engine applies it, and changes nothing but its own memory.
class Inspector final : public Witness {
 public:
  Inspector(const Subject& subject, LawMode mode, bool simd)
      : inquiry_(subject), mode_(mode), simd_(simd) {}

  /// The whole state was replaced. If the laws did not watch it, all is as the user placed it.
  void restart();
  void forget_last_step() { closed_.clear(); }

  // What the user does between steps

  Condition begin_deed(std::uint32_t body);
  /// Without a deed, the body is taken as it is.
  void end_deed(std::uint32_t body, const Condition& before, const std::optional<Deed>& deed);
  void note_birth(std::uint32_t body);
  void note_placed(std::uint32_t body);
  /// Before it goes. Its bodies may then lie in each other.
  void note_unjoined(std::uint32_t joint);
  void check_declared(std::uint32_t body, const BodyDef& def);
  void check_declared(std::uint32_t joint, const JointDef& def);
  void check_declared(std::uint32_t joint, const JointChange& change);
  /// The body is now as `def` says. If it is `otherwise_solid`, it may lie in others.
  void note_change(std::uint32_t body, const BodyDef& def, bool retyped, bool otherwise_solid);
  void check_split(std::span<const BodyId> fragments, const Condition& parent,
                   const std::optional<Line>& cut, const Shape* freed);

  // The step

  void begin_step();
  void save_checkpoint();
  void return_to_checkpoint();
  /// These joints could not carry the step, which begins again without them.
  void abandon_step(std::span<const JointBreak> overloads);
  void enter(Phase phase, double start, double length, bool of_world) override;
  void hear(Occasion occasion, double lag) override;
  void hear_alone(const Contact& contact, const Exchange& exchange, double spread,
                  double lag) override;
  void prefetch(const Contact& contact) const override;
  void end_step();

  /// Files all that was found since the last call.
  LawValues close_step();
  [[nodiscard]] const Finding& closed(Law law) const { return closed_[law]; }

 private:
  void take_state(std::uint32_t body);

  void survey();
  void excuse_open_joints();
  [[nodiscard]] bool samples(std::span<const Impulse> told) const;
  /// Those of a crush obey no law of contacts or joints, as none could.
  void check_impulses(Occasion occasion, std::span<const Impulse> told, bool crushes);
  void follow(Occasion occasion, double lag, std::span<const Impulse> told,
              std::span<const Correction> moved, const FoldedSolve& folded = {},
              bool is_jam = false);
  [[nodiscard]] bool sums_contacts(Occasion occasion) const;
  void weigh_sleepers();
  void track_the_unusual();
  void follow_lone_impacts();
  void check_flights();
  void check_joints();

  Inquiry inquiry_;
  EnergyLaw energy_{inquiry_};
  Folding folding_{inquiry_, energy_};
  Overlaps overlaps_{inquiry_};
  MassWatch masses_;
  JointLoads loads_;
  JointLoads saved_loads_;
  LawMode mode_;
  bool simd_;
  bool may_fold_ = false;              ///< in the present phase
  std::vector<std::uint8_t> weighed_;  ///< the status of each body, when its weight was last set
  Findings saved_{inquiry_.findings};
  Findings closed_{inquiry_.findings};
  // As the step began, if a joint can break
  Findings first_findings_{inquiry_.findings};
  std::vector<std::uint32_t> first_open_joints_;
  std::set<std::uint32_t> surfaced_;  ///< the bodies that may be conveyors, or one-way
  std::vector<std::uint8_t> is_placed_;
  std::vector<std::uint32_t> kicked_;  ///< the bodies that are owed half a kick
  std::vector<std::uint32_t> deflected_;
  std::vector<std::uint32_t> fast_;
  std::vector<std::uint32_t> jumped_;  ///< by a correction that may be too long
  std::size_t open_excuses_ =
      0;  ///< how many of the excused bodies, from the first, have open joints
  std::vector<std::uint8_t> excused_islands_;  ///< by root track
  std::vector<V2> scratch_;
  std::vector<Motion> shifts_;
};

}  // namespace invar2d::detail::laws
