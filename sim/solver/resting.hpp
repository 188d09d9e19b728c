#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "joints/mechanisms.hpp"
#include "solver/contact_graph.hpp"

namespace invar2d::detail {

/// Resting contacts with friction, solved together with the joints. Velocities come first, with no
/// bias that could add energy. Overlaps are then pushed apart without giving any body speed.
class RestingSolver {
 public:
  /// `impacts` is how many the contacts just had.
  /// `warm_starts` comes with the last step's forces, and leaves with this one's.
  void solve(Context& context, Mechanisms& mechanisms, std::span<const Contact> contacts,
             std::size_t impacts, std::vector<WarmStart>& warm_starts);

 private:
  void choose_contacts(const Context& context, Mechanisms& mechanisms,
                       std::span<const Contact> contacts);
  void fill(const Context& context, std::span<const WarmStart> warm_starts);
  void solve_joints(Mechanism& mechanism);
  void solve_touched();
  void iterate(const Context& context, Mechanisms& mechanisms, double speed_scale,
               std::size_t impacts);
  void book(Context& context, std::vector<WarmStart>& warm_starts);
  void push_apart(Context& context);

  /// What a member of the solve took part in.
  struct Load {
    Motion midway;  ///< its mean motion, less half of what the forces gave it
    V2 impulses;    ///< the sums of their magnitudes
    double torques = 0;
  };

  ContactGraph graph_;
  std::vector<Load> loads_;
  std::vector<const Contact*> resting_;
  std::vector<bool> contact_rests_;
  std::vector<bool> body_rests_;
  std::vector<Mechanism*> touched_;  ///< the mechanisms that have resting contacts
};

}  // namespace invar2d::detail
