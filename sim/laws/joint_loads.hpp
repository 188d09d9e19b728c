#pragma once

#include <vector>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// What each joint has done in the step, by the impulses that were told.
class JointLoads {
 public:
  void begin_step(const Subject& subject) {
    loads_.assign(subject.joint_graph.empty() ? 0 : subject.joints.size(), {});
  }
  void hear(const Inquiry& inquiry, const Impulse& impulse);

  /// It broke, so it must have carried more than it can.
  void check_broken(Inquiry& inquiry, std::uint32_t joint) const;
  /// It is whole, so it must not have. And its motor, damper or target must have been at work.
  void check_whole(Inquiry& inquiry, std::uint32_t joint) const;

 private:
  struct Load {
    Wrench impulse;       ///< on a, about its anchor; only if it can break
    unsigned causes = 0;  ///< a bit for each
  };
  /// Its mean load, and its strength against the kind of load that is nearer to breaking it.
  [[nodiscard]] Evidence worse_load(const Subject& subject, std::uint32_t joint) const;

  std::vector<Load> loads_;
};

}  // namespace invar2d::detail::laws
