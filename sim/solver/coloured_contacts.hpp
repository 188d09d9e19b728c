#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/context.hpp"
#include "solver/contact_batch.hpp"

namespace invar2d::detail {

/// Resting contacts laid out for vector lanes and threads. They are coloured so that no two of a
/// colour share a dynamic body, by a greedy rule that depends on the order of the contacts alone.
/// The colours are solved one after the other; within one, the order changes no bit.
class ColouredContacts {
 public:
  /// A contact's lane.
  struct Slot {
    Contact* contact = nullptr;
    std::uint32_t a = 0;  ///< among `motions`
    std::uint32_t b = 0;
    std::uint32_t batch = 0;
    std::uint8_t lane = 0;
    bool two_points = false;
    /// The point that `ContactBatch::first` holds, if it is the only one.
    std::uint8_t only_point = 0;

    [[nodiscard]] int points() const { return two_points ? 2 : 1; }
    /// Which of its contact's points is its k-th.
    [[nodiscard]] std::size_t place(int k) const { return two_points ? k : only_point; }
    [[nodiscard]] const ContactPoint& point(int k) const { return contact->points[place(k)]; }
  };

  static constexpr std::uint32_t no_member = 0;

  /// Gives each contact a slot. The caller fills their lanes, and then calls `start`.
  void build(const Context& context, std::span<Contact* const> contacts);
  /// Sets up the filled lanes and applies their impulses. Returns the fastest approach before that.
  double start(const Tasks& tasks);
  /// Returns the most that a contact changed its bodies' velocities.
  double sweep(Pass kind, const Tasks& tasks, double momentum = 0);
  /// Carries the motions on by a share of their change since the last call. The next sweep must
  /// get the same `momentum`.
  void carry_on(double momentum, const Tasks& tasks);
  /// Gives the members the motions that they came with, and keeps the impulses.
  void rewind();
  /// Sets a motion from outside. That change is not carried on.
  void impose(std::uint32_t member, const Motion& motion);

  /// Where a dynamic body is among `members` and `motions`, or `no_member`.
  [[nodiscard]] std::uint32_t member_of(std::uint32_t body) const { return member_of_[body]; }

  /// Of all the contacts: one for each point, and one for friction.
  [[nodiscard]] std::size_t rows() const { return rows_; }

  std::vector<Slot> slots;
  std::vector<SolverMember> members;
  std::vector<SolverBody> motions;
  std::vector<ContactBatch> batches;

 private:
  /// The batches of one colour that have one point, or two.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t contacts = 0;
    bool two_points = false;
  };

  std::uint32_t enlist(const Context& context, std::uint32_t body);
  [[nodiscard]] bool needs_two_points(const Slot& slot) const;
  std::size_t choose_run(const Slot& slot);
  /// The greatest result of `work(batches, two_points)`, over the chunks of each run in turn.
  template <class Work>
  double most_of_runs(const Tasks& tasks, const Work& work);

  std::vector<std::uint32_t> member_of_;
  std::vector<SolverBody> earlier_motions_;
  std::vector<Run> runs_;
  std::vector<double> results_;
  std::size_t rows_ = 0;
};

inline Motion motion_of(const SolverBody& body) {
  return {{body.values[0], body.values[1]}, body.values[2]};
}

inline SolverBody solver_body(const Motion& motion) {
  return {{motion.velocity.x, motion.velocity.y, motion.spin, 0}};
}

}  // namespace invar2d::detail
