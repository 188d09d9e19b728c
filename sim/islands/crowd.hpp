#pragma once

#include <cstdint>
#include <vector>

#include "islands/island.hpp"
#include "solver/coloured_contacts.hpp"

namespace invar2d::detail {

/// Solves a large island by projected Gauss–Seidel, in vector lanes and threads. Each mechanism is
/// one block of the iteration, which its own direct solver meets exactly.
class CrowdSolver {
 public:
  void solve(Context& context, const Island& island);

 private:
  void fill(const Context& context, const Island& island);
  [[nodiscard]] bool warm_start_overshoots(const Context& context) const;
  void start_cold();
  void find_heavy_bodies();
  double change_of_heavy_bodies();
  void solve_joints(Context& context, const Island& island);
  void iterate(Context& context, const Island& island, double speed_scale);
  [[nodiscard]] double lasting_share(const Context& context) const;
  void book(Context& context, const Island& island);
  template <bool rolls_or_conveys>
  void book_contacts(Context& context, const Island& island);
  void push_apart(Context& context, const Island& island);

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

  /// What a body of the solve took part in.
  struct Load {
    Motion midway;  ///< its mean motion, less half of what the forces gave it
    V2 impulses;    ///< the sums of their magnitudes
    double torques = 0;
    V2 warm_velocity;  ///< with the last solve's impulses alone
  };
  struct HeavyBody {
    std::uint32_t member = 0;
    V2 velocity;  ///< an iteration ago
  };

  /// Dynamic and with no joint, so that the warm start of its contacts is all that it has had.
  static bool is_loose(const Context& context, const SolverMember& member) {
    return member.inverse_mass != 0 && !context.scene.joint_graph.holds(member.body);
  }

  ColouredContacts lanes_;
  std::vector<Load> loads_;
  std::vector<HeavyBody> heavy_;
  std::vector<Roller> rollers_;  ///< in the order of their slots
  std::size_t iterations_for_heavy_ = 0;
  bool starts_cold_ = false;  ///< a force presses on it, and hardly a contact has carried it yet
  double thinnest_ = 0;
};

}  // namespace invar2d::detail
