#pragma once

#include <optional>
#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// What the lossy contacts of a solve did to the bodies that folding.hpp has left without tracks.
struct FoldedSolve {
  double work = 0;
  double lifted = 0;
  std::uint32_t support = nobody;
};

/// A member of an island that has no track, and goes with another's.
struct Passenger {
  std::uint32_t body = 0;
  std::uint32_t track = nobody;
  Motion change;  ///< by the solve
};

/// Sorts each change of an island's energy by its cause. Forces, motors, targets, bumpers, belts
/// and moving supports may give any amount. Lossy contacts, limits, dampers and damping may only
/// take. All else is numerical.
class EnergyLaw {
 public:
  explicit EnergyLaw(Inquiry& inquiry) : inquiry_(inquiry) {}

  /// The user has moved or made a body.
  void forget_attraction() { attraction_.reset(); }
  void begin_step();
  void save_checkpoint() { saved_ = entries_; }
  void return_to_checkpoint() {
    entries_ = saved_;
    passengers_.clear();
  }

  /// Once the replay has applied them.
  void hear(Occasion occasion, std::span<const Impulse> impulses,
            std::span<const Correction> corrections, const FoldedSolve& folded, bool is_jam);
  /// Of the solve that is heard next.
  void note_passenger(std::uint32_t body, const Motion& change) {
    passengers_.push_back({body, nobody, change});
  }
  [[nodiscard]] std::span<const Passenger> passengers() const { return passengers_; }
  void note_numerical(const Track& track, double energy) {
    entries_.push_back({.track = inquiry_.replay.index_of(track), .numerical = energy});
  }
  /// A finished track, with the motion that damping and sleep should have left it.
  void note_end(const Track& track, const Motion& expected);
  /// Before the tracks are finished, as it may add some.
  void note_stored_energy();
  void end_step();

  /// The bumper that has given a body's island energy in this step, or `nobody`.
  [[nodiscard]] std::uint32_t bumper_of(std::uint32_t body);

 private:
  /// What happened to the island of a track.
  struct Entry {
    std::uint32_t track = 0;
    std::uint32_t bumper = nobody;
    std::uint32_t support = nobody;  ///< a body that is not dynamic, and acted on it
    double numerical = 0;
    double lifted = 0;  ///< the part of that which jams and corrections of position gave
    double lost = 0;
    double of_give = 0;  ///< the work of the joints of loops, which are stiff springs
    double stored = 0;   ///< in springs, at the start or the end if that is more
    double stored_change = 0;
    double attraction = 0;  ///< the potential, at the end
  };

  struct IslandSums {
    Entry step;
    EnergyHistory history;
    double mass = 0;
    V2 momentum;
    V2 frame;  ///< the velocity of its support, or else of its centre of mass
    double kinetic = 0;
    double floor = 0;  ///< each body's weight times its size
    double moved = 0;
    std::uint32_t busiest = nobody;
    double most_moved = -1;
    bool excused = false;
    bool crushed = false;
    bool began_finite = true;
  };

  /// A body of an island, with its motions at the two ends of the step.
  struct Member {
    std::uint32_t body = 0;
    Motion first;
    Motion last;
    Motion way;
    Motion acceleration;
  };

  template <class Visit>
  void for_each_body(const Visit& visit);
  template <class Visit>
  void for_each_member(const Visit& visit);
  [[nodiscard]] double potential_of_attraction() const;
  void sum_entries();
  void sum_members();
  void judge(IslandSums& island);
  IslandSums* sums_of(std::uint32_t track);

  Inquiry& inquiry_;
  std::vector<Entry> entries_;
  std::vector<Entry> saved_;
  std::vector<Passenger> passengers_;
  std::vector<double> spring_energies_;  ///< of each joint, as the step began
  std::optional<double> attraction_;     ///< the potential then
  std::vector<IslandSums> islands_;
  std::vector<std::uint32_t> island_index_;  ///< of each track, from 1
};

}  // namespace invar2d::detail::laws
