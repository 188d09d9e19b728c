#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>

#include "session/run.hpp"

namespace invar2d::harness {

struct Island {
  /// With the static and kinematic bodies that it meets, which connect nothing.
  std::set<std::string> bodies;
  bool has_joints = false;
};

/// Which bodies of a run have had to do with each other, and until when.
class IslandHistory final : private Observer {
 public:
  /// Makes the run.
  explicit IslandHistory(RunSpec spec);

  /// All that contacts, joints and splits connect to the bodies `seeds`, in step `first` or later.
  [[nodiscard]] Island island_since(std::uint64_t first, std::span<const std::string> seeds) const;

 private:
  struct Member {
    std::map<std::string, std::uint64_t> last_met;  ///< each partner, and the step
    bool connects = true;
    bool jointed = false;
  };

  [[nodiscard]] Needs needs() const override { return {.contact_events = true}; }
  void start(const Session& session) override;
  void after_step(const Session& session) override;
  void link_joints(const World& world);
  void link(const World& world, BodyId a, BodyId b, std::uint64_t until);

  std::map<std::string, Member> members_;
  std::map<std::pair<BodyId, BodyId>, int> touches_;
  std::vector<JointId> joints_;
};

}  // namespace invar2d::harness
