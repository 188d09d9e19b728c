#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "joints/mechanism.hpp"

namespace invar2d::detail {

/// Sorts the joints of a world into mechanisms. A change makes only those anew that it touches.
class Mechanisms {
 public:
  /// The whole state was replaced.
  void invalidate() { valid_ = false; }
  /// A body gained or lost a joint, or its mass changed.
  void note_change(std::uint32_t body) { changed_.push_back(body); }
  /// Before any of the rest is asked for.
  void update(const Scene& scene, const std::vector<Joint>& joints);

  /// By the age of their oldest joints.
  [[nodiscard]] const std::vector<std::unique_ptr<Mechanism>>& all() const { return all_; }
  /// Null for a body that is not dynamic, or has no joint.
  [[nodiscard]] Mechanism* of(std::uint32_t body) const {
    return body < of_.size() ? of_[body] : nullptr;
  }

 private:
  void dissolve();
  void gather(const Scene& scene, const std::vector<Joint>& joints, std::uint32_t first);

  std::vector<std::unique_ptr<Mechanism>> all_;
  std::vector<Mechanism*> of_;
  std::vector<std::uint32_t> changed_;
  std::vector<bool> reached_;
  bool valid_ = false;
};

}  // namespace invar2d::detail
