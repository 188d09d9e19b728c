#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/context.hpp"
#include "model/disjoint_sets.hpp"

namespace invar2d::detail {

/// A sleeping island takes no kick and no solve, so it books neither gravity nor supports. Its
/// contacts and joints keep the impulses of its last step awake.
class Sleep {
 public:
  Sleep(Bodies& bodies, std::vector<Joint>& joints, const JointGraph& graph, Census& census)
      : bodies_(bodies), joints_(joints), graph_(graph), census_(census) {}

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
  void put_to_sleep(Context& context, std::span<const PairTouch> touches);
  /// The whole state was replaced.
  void forget() { woke_late_.clear(); }

 private:
  template <class Visit>
  void wake(std::uint32_t body, const Visit& visit);
  [[nodiscard]] bool is_active(std::uint32_t body) const;
  void connect(const Context& context, std::span<const PairTouch> touches);

  Bodies& bodies_;
  std::vector<Joint>& joints_;
  const JointGraph& graph_;
  Census& census_;
  std::vector<std::uint32_t> woke_late_;
  DisjointSets sets_;
};

}  // namespace invar2d::detail
