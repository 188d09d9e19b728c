#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/neighbours.hpp"
#include "continuous/time_of_impact.hpp"
#include "joints/mechanisms.hpp"

namespace invar2d::detail {

/// The impacts of fast bodies within a drift, one after the other in the order (time, id, id).
/// A body is brought forward only when something happens to it.
class FastBodies {
 public:
  struct Stage {
    Context& context;
    Mechanisms& mechanisms;
    Neighbours& neighbours;
    Destinations& destinations;
    std::vector<PairTouch>& touches;  ///< gets each pair that meets
    double gravity_time = 0;          ///< how far velocities are behind gravity as the drift starts
  };

  void resolve(Stage& stage, std::span<const std::uint32_t> hurried);

 private:
  /// What a body that has used up its impacts moves with. A firmer grip overrules a looser one.
  enum class Grip : std::uint8_t { none, cluster, kinematic, sliding, still };
  struct Ride {
    Grip grip = Grip::none;
    V2 velocity;
  };

  /// What has happened to a body in this drift.
  struct Track {
    double time = 0;    ///< at which it is where `Bodies` says
    double travel = 0;  ///< the most that its surface would have advanced in a step
    std::uint32_t version = 0;
    std::uint16_t spent = 0;
    bool listed = false;
    Ride ride;

    [[nodiscard]] bool rides() const { return ride.grip != Grip::none; }
  };

  struct Event {
    TimeOfImpact meeting;
    std::uint64_t key = 0;
    std::uint32_t version_a = 0;
    std::uint32_t version_b = 0;
  };

  Track& track(std::uint32_t body);
  [[nodiscard]] Sweep flight(const Bodies& bodies, std::uint32_t body, double time) const;
  [[nodiscard]] bool is_fast_pair(const Context& context, std::uint32_t a, std::uint32_t b) const;
  void predict(Stage& stage, std::uint64_t key, double time);
  void predict_all(Stage& stage, std::uint32_t body, double time);
  void bring_forward(Stage& stage, std::uint32_t body, double time);
  void change_course(Stage& stage, std::uint32_t body);
  void gather_contacts(Stage& stage, const Event& event);
  bool strike_pair(Stage& stage, const Event& event);
  [[nodiscard]] Ride shared_ride(const Bodies& bodies, const Event& event) const;
  void lock_together(Stage& stage, const Event& event);
  void handle(Stage& stage, const Event& event);

  ImpactSearch search_;
  std::vector<Track> tracks_;
  std::vector<std::uint32_t> tracked_;
  std::vector<Event> queue_;
  std::vector<Contact> contacts_;
  std::vector<std::uint32_t> near_;
  std::vector<std::uint32_t> shaken_;
};

}  // namespace invar2d::detail
