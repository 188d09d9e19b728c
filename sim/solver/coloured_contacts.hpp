#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/contact_batch.hpp"
#include "solver/lane_bodies.hpp"

namespace invar2d::detail {

/// Resting contacts laid out for vector lanes and threads. They are coloured so that no two of a
/// colour share a member, by a greedy rule that depends on the order of the contacts alone. The
/// colours are solved one after the other; within one, the order changes no bit.
class ColouredContacts {
 public:
  /// A contact's lane.
  struct Slot {
    Contact* contact = nullptr;
    std::uint32_t a = 0;  ///< among the members
    std::uint32_t b = 0;
    std::uint32_t batch = 0;
    std::uint8_t lane = 0;
    bool two_points = false;

    [[nodiscard]] int points() const { return two_points ? 2 : 1; }
  };

  /// Gives each contact a slot. The caller fills their lanes, and then calls `set_up`.
  void build(const Bodies& bodies, std::span<Contact* const> contacts, LaneBodies& members);
  /// Returns the fastest approach, in the lanes' units.
  float set_up(const LaneBodies& members, const Tasks& tasks);
  /// Returns the most that a contact changed its bodies' velocities, likewise.
  float sweep(Pass kind, LaneBodies& members, const Tasks& tasks, float momentum = 0);

  /// Of all the contacts: one for each point, and one for friction.
  [[nodiscard]] std::size_t rows() const { return rows_; }

  std::vector<Slot> slots;
  std::vector<ContactBatch> batches;

 private:
  /// The greatest result of `work(runs)`, over all runs in turn.
  template <class Work>
  float most_of_runs(const Tasks& tasks, const Work& work);

  std::vector<BatchRun> runs_;  ///< each of one colour
  std::vector<float> results_;
  std::size_t rows_ = 0;
};

}  // namespace invar2d::detail
