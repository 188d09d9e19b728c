#include "joints/mechanisms.hpp"

#include <algorithm>

namespace invar2d::detail {

/// Breaks up the mechanisms of the changed bodies, whose other bodies then count as changed too.
void Mechanisms::dissolve() {
  for (std::size_t k = 0, count = changed_.size(); k < count; ++k) {
    if (const Mechanism* mechanism = of(changed_[k])) {
      for (const std::uint32_t body : mechanism->bodies()) {
        of_[body] = nullptr;
        changed_.push_back(body);
      }
    }
  }
  std::erase_if(all_, [&](const auto& each) { return of(each->bodies().front()) == nullptr; });
}

void Mechanisms::gather(const Scene& scene, const std::vector<Joint>& joints, std::uint32_t first) {
  const Bodies& bodies = scene.bodies;
  std::vector<std::uint32_t> found;
  std::vector<std::uint32_t> members{first};
  reached_[first] = true;
  for (std::size_t next = 0; next < members.size(); ++next) {
    const std::uint32_t body = members[next];
    scene.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
      const std::uint32_t other = joints[slot].other_than(body);
      if (body == joints[slot].a || !bodies.is_dynamic(other)) {
        found.push_back(slot);
      }
      if (bodies.is_dynamic(other) && !reached_[other]) {
        reached_[other] = true;
        members.push_back(other);
      }
    });
  }
  if (!found.empty()) {
    std::sort(found.begin(), found.end(),
              [&](std::uint32_t p, std::uint32_t q) { return joints[p].birth < joints[q].birth; });
    all_.push_back(std::make_unique<Mechanism>(scene, joints, found));
  }
  for (const std::uint32_t body : members) {
    of_[body] = found.empty() ? nullptr : all_.back().get();
    reached_[body] = false;
  }
}

void Mechanisms::update(const Scene& scene, const std::vector<Joint>& joints) {
  const Bodies& bodies = scene.bodies;
  if (!valid_) {
    all_.clear();
    of_.clear();
    reached_.clear();
    changed_.clear();
    for (const Joint& joint : joints) {
      if (joint.alive != 0) {
        changed_.insert(changed_.end(), {joint.a, joint.b});
      }
    }
    valid_ = true;
  }
  if (changed_.empty()) {
    return;
  }
  dissolve();
  of_.resize(bodies.count);
  reached_.resize(bodies.count);
  for (const std::uint32_t body : changed_) {
    if (bodies.is_dynamic(body) && of_[body] == nullptr) {
      gather(scene, joints, body);
    }
  }
  changed_.clear();
  std::sort(all_.begin(), all_.end(), [&](const auto& p, const auto& q) {
    return joints[p->joints().front()].birth < joints[q->joints().front()].birth;
  });
}

}  // namespace invar2d::detail
