#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/neighbours.hpp"
#include "dynamics/scope.hpp"
#include "islands/sleep.hpp"
#include "joints/mechanisms.hpp"

namespace invar2d::detail {

/// A mechanism that needs substeps takes them in a group, with all the dynamic bodies that may meet
/// it in this step. Each member claims the bounds of its way, and those whose claims overlap share
/// a group. The groups take their whole step one after the other, before the rest of the world.
///
/// A body that leaves its course may still reach one that keeps another time. That is a breach: the
/// step is then taken again, with the two in one group. A sleeper stays asleep within a claim, and
/// makes a breach only when it is hit.
class SubstepGroups {
 public:
  struct Group {
    Scope scope;
    std::vector<std::uint64_t> pairs;  ///< sorted keys: at least those that may touch
  };

  SubstepGroups(const Mechanisms& mechanisms, Neighbours& neighbours, Sleep& sleep)
      : mechanisms_(mechanisms), neighbours_(neighbours), sleep_(sleep) {}

  /// Starts a step with no group and no breach.
  void clear();
  /// Around the mechanisms of these bodies, and the breaches so far. The neighbour lists must cover
  /// the whole step.
  void form(Context& context, std::span<const std::uint32_t> seeds);
  [[nodiscard]] std::span<Group> groups() { return std::span(groups_).first(group_count_); }
  [[nodiscard]] std::size_t members() const { return sets_.members().size(); }
  [[nodiscard]] std::size_t breaches() const { return breaches_.size(); }

  // A group's step

  void enter(Bodies& bodies, Group& group);
  /// Brings the kinematic bodies near it on by that time.
  void pass_time(Bodies& bodies, double time);
  /// Makes sure that its pairs cover each member's way in the time `lead`.
  void cover(Context& context, double lead);
  void cover(Context& context, std::uint32_t body, V2 from, V2 to);
  /// Leaves its members standing still, and the kinematic bodies where they started.
  void leave(Bodies& bodies);
  /// After the world's own pass: gives the members their motions back.
  void release(Bodies& bodies);

  /// Whether the body keeps the time of the group that is stepping, or of the world if none is. One
  /// that is not dynamic keeps any, and is brought to it.
  bool shares_time(Bodies& bodies, std::uint32_t body);
  [[nodiscard]] bool is_in_group() const { return current_ != nullptr; }
  void note_breach(const Context& context, std::uint64_t key);

 private:
  struct Member {
    Region claim;
    Motion motion;  ///< at the end of its step
    std::uint32_t group = 0;
  };
  struct Breach {
    std::uint64_t key = 0;
    double reach = 0;  ///< that its two bodies claim from then on
  };
  struct Guest {
    std::uint32_t body = 0;
    V2 position;  ///< as the step began
    double angle = 0;
  };

  void enrol(Context& context, std::uint32_t body);
  void widen_claim(const Bodies& bodies, std::uint32_t body, double reach);
  [[nodiscard]] Region claim_of(const Context& context, std::uint32_t body) const;
  void find_near(Context& context, std::uint32_t body, const Region& bounds);
  void spread(Context& context, std::uint32_t body, bool rouses);
  void deal_out(const Bodies& bodies);
  void bring_to_time(Bodies& bodies, const Guest& guest) const;

  const Mechanisms& mechanisms_;
  Neighbours& neighbours_;
  Sleep& sleep_;
  DisjointSets sets_;            ///< of the members
  std::vector<Member> members_;  ///< by slot
  std::vector<Group> groups_;
  std::size_t group_count_ = 0;
  std::vector<Breach> breaches_;
  int tries_ = 0;
  std::vector<std::uint64_t> pairs_;
  std::vector<std::uint32_t> near_;
  std::vector<std::uint32_t> by_age_;

  Group* current_ = nullptr;
  double time_ = 0;
  std::vector<Guest> guests_;  ///< the kinematic bodies that keep its time
};

}  // namespace invar2d::detail
