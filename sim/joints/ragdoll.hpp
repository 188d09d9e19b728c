#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/hinge_tree.hpp"

namespace invar2d::detail {

/// A mechanism that is a free tree of plain hinges with limits, between bodies of like mass. Worlds
/// have them by the hundred, so they have a solver of their own. Its laws are those of
/// joint_stages.hpp.
class Ragdoll {
 public:
  /// No two of the bodies that it is solved with differ more in mass.
  static constexpr double most_mass_ratio = 32;

  /// For a mechanism that has one joint less than bodies.
  static bool suits(const Bodies& all_bodies, const std::vector<Joint>& all_joints,
                    std::span<const std::uint32_t> bodies, std::span<const std::uint32_t> joints);
  Ragdoll(const Bodies& all_bodies, const std::vector<Joint>& all_joints, const JointGraph& graph,
          std::uint32_t root);

  void prefetch() const;
  /// False unless all its limbs fly as one and do not turn, which needs no solve.
  bool coast(Context& context);
  /// Sets up the solve in the middle of a substep, as `add_aimed_joints` does.
  void aim(const Context& context);
  /// For a solve of the motions that push it out of an overlap within a substep.
  void stand_still(const Context& context);
  void solve(Counters& counters);
  /// As `commit_solve`.
  void commit(Context& context);
  /// As `project_joints`, after those jolts.
  void project(Context& context, unsigned jolts);

  /// The most of F·r/I over its hinges, for their tensions F, and its fastest spin.
  [[nodiscard]] std::pair<double, double> pace(const Context& context) const;

  [[nodiscard]] std::span<HingeTree::Limb> limbs() { return tree_.limbs; }
  [[nodiscard]] std::uint32_t body_of(std::size_t limb) const { return bones_[limb].body; }

 private:
  /// What a limb is in the world.
  struct Bone {
    std::uint32_t body = 0;
    std::uint32_t joint = 0;
    double side = 1;  ///< −1 if it is its joint's b
    V2 anchor;
    V2 parent_anchor;
    double low = 0;  ///< of its own angle less its parent's
    double high = 0;
    double angle = 0;  ///< of `rotation`
    Rotation rotation;
    Motion before;
    V2 gap;                 ///< from its parent's anchor to its own
    double room_below = 0;  ///< the turns that its limits leave it
    double room_above = 0;
    double thickness = 0;
    double give = 0;  ///< the greater r/I of its hinge's two bodies
  };
  struct Work {
    double holds = 0;
    double stops = 0;
  };

  void measure(const Context& context);
  [[nodiscard]] V2 slip_of(std::size_t limb, const Motion& own, const Motion& parent) const;
  Work give_impulses(Context& context, double lag);
  [[nodiscard]] double widest_error() const;
  void close_gaps(Context& context);

  HingeTree tree_;
  std::vector<Bone> bones_;
};

}  // namespace invar2d::detail
