#pragma once

#include <vector>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// What each joint has done in the step, by the impulses that were told.
class JointLoads {
 public:
  /// Where no joint can break, this waits for its turn in the sample.
  void begin_step(const Inquiry& inquiry) {
    const JointGraph& graph = inquiry.subject.joint_graph;
    const bool is_due = !graph.empty() && (graph.breakables() > 0 || inquiry.samples(0));
    loads_.assign(is_due ? inquiry.subject.joints.size() : 0, {});
  }
  [[nodiscard]] bool listens() const { return !loads_.empty(); }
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
