#include "model/joint_graph.hpp"

#include <algorithm>

namespace invar2d::detail {

void JointGraph::rebuild() {
  first_.clear();
  rigid_joints_.clear();
  count_ = springs_ = breakables_ = 0;
  for (std::uint32_t joint = 0; joint < joints_.size(); ++joint) {
    if (joints_[joint].alive != 0) {
      add(joint);
    }
  }
}

void JointGraph::add(std::uint32_t joint) {
  const Joint& added = joints_[joint];
  const std::size_t slots = std::max<std::size_t>(first_.size(), std::max(added.a, added.b) + 1);
  first_.resize(slots, none);
  rigid_joints_.resize(slots);
  next_.resize(2 * joints_.size());
  ignored_.resize(next_.size());
  ignored_[2 * std::size_t{joint}] = added.collides == 0 ? added.b : none;
  ignored_[2 * std::size_t{joint} + 1] = added.collides == 0 ? added.a : none;
  ++count_;
  breakables_ += added.can_break() ? 1 : 0;
  springs_ += added.has_spring() ? 1 : 0;
  for (const std::uint32_t end : {2 * joint, 2 * joint + 1}) {
    if (body_at(end) == walls_slot) {
      continue;
    }
    std::uint32_t* link = &first_[body_at(end)];
    while (*link != none && joints_[*link / 2].birth > added.birth) {
      link = &next_[*link];
    }
    next_[end] = *link;
    *link = end;
    rigid_joints_[body_at(end)] += added.is_rigid() ? 1 : 0;
  }
}

void JointGraph::remove(std::uint32_t joint) {
  --count_;
  breakables_ -= joints_[joint].can_break() ? 1 : 0;
  springs_ -= joints_[joint].has_spring() ? 1 : 0;
  for (const std::uint32_t end : {2 * joint, 2 * joint + 1}) {
    if (body_at(end) == walls_slot) {
      continue;
    }
    std::uint32_t* link = &first_[body_at(end)];
    while (*link != end) {
      link = &next_[*link];
    }
    *link = next_[end];
    rigid_joints_[body_at(end)] -= joints_[joint].is_rigid() ? 1 : 0;
  }
}

/// Walks both lists in step, so that a hub's long one costs nothing.
bool JointGraph::links(std::uint32_t a, std::uint32_t b) const {
  if (std::max(a, b) >= first_.size()) {
    return false;
  }
  for (std::uint32_t of_a = first_[a], of_b = first_[b]; of_a != none && of_b != none;
       of_a = next_[of_a], of_b = next_[of_b]) {
    if (ignored_[of_a] == b || ignored_[of_b] == a) {
      return true;
    }
  }
  return false;
}

}  // namespace invar2d::detail
