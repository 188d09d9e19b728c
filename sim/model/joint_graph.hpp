#pragma once

#include <cstdint>
#include <vector>

#include "model/joints.hpp"

namespace invar2d::detail {

/// The joints of each body, youngest first. It follows from the joints alone, so it is no part of
/// the state. The world, to which any number of joints may be anchored, has no list.
class JointGraph {
 public:
  explicit JointGraph(const std::vector<Joint>& joints) : joints_(joints) {}

  void rebuild();
  void add(std::uint32_t joint);
  /// Before its slot is cleared.
  void remove(std::uint32_t joint);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::uint32_t springs() const { return springs_; }
  [[nodiscard]] std::uint32_t breakables() const { return breakables_; }

  /// `visit(joint)` may remove that joint.
  template <class Visit>
  void for_each_joint(std::uint32_t body, const Visit& visit) const {
    for (std::uint32_t end = body < first_.size() ? first_[body] : none; end != none;) {
      const std::uint32_t joint = end / 2;
      end = next_[end];
      visit(joint);
    }
  }

  /// By a joint that keeps them from colliding.
  [[nodiscard]] bool links(std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] bool has_joints(std::uint32_t body) const {
    return body < first_.size() && first_[body] != none;
  }
  /// Whether a rigid joint holds the body.
  [[nodiscard]] bool holds(std::uint32_t body) const {
    return body < rigid_joints_.size() && rigid_joints_[body] > 0;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  [[nodiscard]] std::uint32_t body_at(std::uint32_t end) const {
    return end % 2 == 0 ? joints_[end / 2].a : joints_[end / 2].b;
  }

  const std::vector<Joint>& joints_;
  // Joint k has the ends 2k and 2k + 1.
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> ignored_;  ///< the body at the other end, unless they collide
  std::vector<std::uint32_t> rigid_joints_;
  std::uint32_t count_ = 0;
  std::uint32_t springs_ = 0;
  std::uint32_t breakables_ = 0;
};

}  // namespace invar2d::detail
