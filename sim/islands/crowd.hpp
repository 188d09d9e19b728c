#pragma once

#include <cstdint>
#include <vector>

#include "collide/fences.hpp"
#include "islands/island.hpp"
#include "solver/coloured_contacts.hpp"
#include "solver/iteration_schedule.hpp"

namespace invar2d::detail {

/// Solves a large island, or a heap of ragdolls, by projected Gauss–Seidel, in vector lanes and
/// threads. Each mechanism is one block of the iteration, which its own solver meets exactly.
class CrowdSolver {
 public:
  /// With `must_converge`, it gives up if it does not: false, with nothing changed.
  bool solve(Context& context, const Island& island, bool must_converge = false);

  /// The same in two halves, for an island with no joints that `is_plain`. The first
  /// writes only to that island's contacts, so solvers may take it at the same time.
  void find_impulses(Context& context, const Island& island);
  void apply_impulses(Context& context, const Island& island);
  /// Whether only what leaves a pair is booked by itself.
  static bool is_plain(const Context& context, const Island& island);

 private:
  using Slot = ColouredContacts::Slot;
  using Member = LaneBodies::Member;

  /// What `fill` finds of some contacts.
  struct Survey {
    std::size_t loaded = 0;
    double thinnest = no_bound;
    bool some_deep = false;
  };
  /// What `aim_pushes` does.
  struct Pushes {
    double longest = 0;
    bool squeezed = false;  ///< some overlap is deep
  };

  Survey fill(const Context& context, const Island& island, std::size_t begin, std::size_t end);
  void fill(const Context& context, const Island& island);
  double sweep(Pass kind, const Tasks& tasks, float momentum = 0);
  [[nodiscard]] bool warm_start_overshoots(const Context& context) const;
  void start_cold();
  void find_heavy_bodies();
  double change_of_heavy_bodies();
  [[nodiscard]] Budget budget_for(const Context& context, const Island& island) const;
  bool iterate(Context& context, const Island& island, double approach);
  bool solve_velocities(Context& context, const Island& island);
  Pushes aim_pushes(const Context& context, std::size_t begin, std::size_t end);
  /// False if none is needed.
  bool find_pushes(Context& context, const Island& island);

  // In crowd_joints.cpp
  void aim_joints(const Context& context, const Island& island);
  void solve_joints(Context& context, const Island& island, bool displaces = false);
  void commit_joints(Context& context, const Island& island);
  void stand_still(const Context& context, const Island& island);
  void shift_bodies(Context& context, const Island& island);

  // In crowd_books.cpp
  [[nodiscard]] double lasting_share(const Context& context) const;
  template <bool plain>
  void sum_impulses(Context& context, const Island& island);
  void give_impulses(Context& context, const Island& island);
  void book_impulses(Context& context, const Island& island);

  // In crowd_rolling.cpp
  struct Roller {
    std::uint32_t slot = 0;
    double lever = 0;
    double impulse = 0;  ///< the couple on b
  };
  void find_rollers(const Context& context, const Island& island);
  void turn_roller(const Roller& roller, double impulse);
  void apply_rollers();
  double resist_rolling(const Context& context);

  /// What the contacts gave a member.
  struct Load {
    Wrench pushes;
    Wrench rubs;
    V2 impulses;  ///< the sums of their magnitudes
    double torques = 0;

    void take(double sign, const Wrench& push, const Wrench& rub, V2 size) {
      pushes = {pushes.force + sign * push.force, pushes.torque + sign * push.torque};
      rubs = {rubs.force + sign * rub.force, rubs.torque + sign * rub.torque};
      impulses += size;
      torques += std::abs(push.torque) + std::abs(rub.torque);
    }
  };
  /// An impulse that is booked by itself, once the motions are known.
  struct Transfer {
    Exchange exchange;
    std::uint32_t a = 0;  ///< among the members
    std::uint32_t b = 0;
  };
  struct HeavyBody {
    std::uint32_t member = 0;
    V2 velocity;  ///< an iteration ago
  };

  [[nodiscard]] bool is_throng() const { return bodies_.members.size() > throng_bodies; }
  /// Dynamic and with no joint, so that the warm start of its contacts is all that it has had.
  [[nodiscard]] bool is_loose(const Context& context, std::uint32_t index) const {
    const Member& member = bodies_.members[index];
    return member.inverse_mass != 0 && member.original == index &&
           !context.scene.joint_graph.holds(member.body);
  }

  LaneBodies bodies_;
  ColouredContacts lanes_;
  std::vector<Load> loads_;
  std::vector<V2> warm_changes_;  ///< of velocity, by the last solve's impulses alone
  std::vector<Motion> motions_;   ///< in the end
  std::vector<Transfer> transfers_;
  double work_of_belts_ = 0;
  bool only_ragdolls_ = false;  ///< it has joints, and all are theirs
  bool must_converge_ = false;
  bool pressed_ = false;
  bool has_pushes_ = false;
  std::uint64_t rows_ = 0;  ///< for the counters
  Survey survey_;
  std::vector<Survey> surveys_;
  std::vector<Pushes> pushes_;
  Fences fences_;
  std::vector<std::array<double, 2>> chords_;  ///< by slot: `Chord::parting`
  std::vector<HeavyBody> heavy_;
  std::vector<Roller> rollers_;  ///< in the order of their slots
  double heavy_ratio_ = 0;       ///< of the heaviest to the typical, if any is heavy
  bool starts_cold_ = false;     ///< a force presses on it, and hardly a contact has carried it yet
};

}  // namespace invar2d::detail
