#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/neighbours.hpp"
#include "dynamics/context.hpp"
#include "model/disjoint_sets.hpp"
#include "model/pair_index.hpp"

namespace invar2d::detail {

/// A sleeping island takes no kick and no solve, so it books neither gravity nor supports. Its
/// contacts and joints keep the impulses of its last step awake.
class Sleep {
 public:
  /// Where in the tables of contacts a step has work to do. All other entries are settled.
  struct Unsettled {
    KeyRange keys = KeyRange::all();
    double deepest_of_others = 0;
  };

  Sleep(Bodies& bodies, std::vector<Joint>& joints, const JointGraph& graph, Census& census,
        Neighbours& neighbours)
      : bodies_(bodies), joints_(joints), graph_(graph), census_(census), neighbours_(neighbours) {}

  /// Something acts on the body. Its island wakes, and must rest anew before it sleeps again.
  void disturb(std::uint32_t body);
  /// The same within a drift. The island's contacts are as they were until `note_contacts_found`.
  void disturb_in_flight(std::uint32_t body);
  /// Wakes the body's island for this step, in case something reaches it.
  void rouse(std::uint32_t body);
  void note_contacts_found();

  [[nodiscard]] bool has_sleeper(const Contact& contact) const;
  /// Whether it touches a sleeper, or will within that time.
  [[nodiscard]] bool is_disturbing(const Contact& contact, double dt) const;

  /// Whether a pair has a sleeper and nothing that moves, so that its contacts stay as they are.
  [[nodiscard]] bool is_dormant(std::uint32_t a, std::uint32_t b) const;

  /// At the end of a step: stops the islands that have rested long enough.
  void put_to_sleep(Context& context, const std::vector<PairTouch>& touches);
  /// The whole state was replaced.
  void forget() {
    woke_late_.clear();
    unsettled_ = {};
  }
  Unsettled& unsettled() { return unsettled_; }
  [[nodiscard]] const Unsettled& unsettled() const { return unsettled_; }

 private:
  template <class Visit>
  void wake(std::uint32_t body, const Visit& visit);
  [[nodiscard]] bool is_active(std::uint32_t body) const;
  void connect(const Context& context, std::span<const PairTouch> touches);

  Bodies& bodies_;
  std::vector<Joint>& joints_;
  const JointGraph& graph_;
  Census& census_;
  Neighbours& neighbours_;
  Unsettled unsettled_;
  std::vector<std::uint32_t> woke_late_;
  DisjointSets sets_;
};

}  // namespace invar2d::detail
