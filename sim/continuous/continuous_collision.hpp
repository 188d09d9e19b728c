#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "collide/neighbours.hpp"
#include "contacts/strike.hpp"
#include "continuous/time_of_impact.hpp"
#include "integrate/forces.hpp"
#include "islands/substep_groups.hpp"

namespace invar2d::detail {

/// The least thickness over radius of a pair's moving bodies. A speculative contact follows a stout
/// body well, but not the far end of a plank.
inline double stoutness(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  const auto of = [&](std::uint32_t body) {
    return bodies.is_dynamic(body) ? bodies.thickness[body] / bodies.radius[body] : 1;
  };
  return std::min(of(a), of(b));
}

/// The most that its surface advances in a substep.
inline double travel_of(const Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  return context.dt *
         (length(bodies.velocity(body)) + std::abs(bodies.spin[body]) * bodies.lever[body]);
}

/// The bodies of throngs that are so slow that no two of them need a sweep.
void list_calm_bodies(const Context& context, std::vector<std::uint32_t>& calm);

/// The impacts within a drift, one after the other in the order of their times. A body is brought
/// forward only when something happens to it.
///
/// A pair that bounces does so by the law of impact. One that does not is settled: the direct
/// solver stops it together with all that it touches, so a heavy body cannot drive a light one into
/// a wall.
class ContinuousCollision {
 public:
  /// The other stages that an impact bears on.
  struct Partners {
    const Mechanisms& mechanisms;
    Neighbours& neighbours;
    Destinations& destinations;
    Striker& striker;
    Forces& forces;
    Census& census;
    Sleep& sleep;
    SubstepGroups& groups;
    std::vector<PairTouch>& touches;  ///< gets each pair that meets
  };

  struct Request {
    std::span<const std::uint32_t> bodies;  ///< to be swept against all that is near them
    std::span<const std::uint64_t> pairs;   ///< to be swept too
    std::span<const std::uint32_t> jolted;  ///< whose motion was set, perhaps into what they touch
    std::span<const WarmStart> warm_starts;
    bool before_kicks = false;
  };

  explicit ContinuousCollision(const Partners& partners) : with_(partners) {}

  void resolve(Context& context, const Request& request);
  /// Drops the speculative contacts between a crowd and a body that will pass it by.
  void drop_ghosts(const Context& context, std::vector<Contact>& contacts);

 private:
  // Wedged bodies and inelastic collapse would take endless impacts, so each body has an allowance
  // for a drift. The costs go roughly by the work, and by how soon the impacts ought to end.
  static constexpr std::uint32_t allowance = 1U << 16U;
  static constexpr std::uint32_t rattle_cost = 1;     ///< a lossless disc between two partners
  static constexpr std::uint32_t lossless_cost = 16;  ///< among more partners
  static constexpr std::uint32_t polygon_factor = 8;  ///< on those two, also for tiles
  static constexpr std::uint32_t jointed_cost = 512;  ///< lossless, but a solve of a mechanism
  static constexpr std::uint32_t lossy_cost = 256;
  static constexpr std::uint32_t member_cost = 32;  ///< for each body of a cluster that is settled
  static constexpr std::uint32_t settling_cost = 4096;  ///< without patience, from four bodies up
  /// A body that has used up its allowance is settled for this much more. Then it has had its last.
  static constexpr std::uint32_t overdraft = allowance;

  /// What has happened to a body in this drift.
  struct Track {
    double time = 0;    ///< at which it is where `Bodies` says
    double travel = 0;  ///< the most that its surface would have advanced in a substep
    std::uint32_t version = 0;
    std::uint32_t spent = 0;
    std::uint32_t chatter = 0;  ///< impacts with next to no flight before them
    std::uint32_t place = 0;    ///< in the cluster, from 1
    std::array<std::uint32_t, 2> partners{};
    /// Among `foreseen_`, from 1, once a blow may have changed its motion.
    std::uint32_t foreseen = 0;
    bool listed = false;
    /// A hard blow from outside any throng has reached it, which its contacts know nothing of.
    bool surprised = false;
    bool driven = false;  ///< its motion was just set, so it counts as fast
  };

  struct Event {
    TimeOfImpact impact;
    std::uint64_t key = 0;
    std::uint32_t version_a = 0;
    std::uint32_t version_b = 0;
    bool delayed = false;
    std::uint16_t sensor_a = 0;  ///< as in `Encounter`
    std::uint16_t sensor_b = 0;
    V2 fence_normal;  ///< zero unless only the middle of a was swept
  };

  /// Which contacts a cluster stops.
  enum class Firmness : std::uint8_t {
    jolt,   ///< as `usual`, but nothing is done unless the first bodies press on something
    usual,  ///< those that have no bounce to come
    last_resort,
  };

  Track& track(std::uint32_t body);
  [[nodiscard]] double lag_at(const Context& context, double time) const;
  [[nodiscard]] Sweep sweep_of(const Bodies& bodies, std::uint32_t body, double time) const;
  [[nodiscard]] Frame frame_at(const Bodies& bodies, std::uint32_t body, double time) const;
  void find_near(Context& context, std::uint32_t body, double time, bool leaves_crowd = false);
  void collide_at(Context& context, std::uint64_t key, double time, double margin,
                  std::vector<Contact>& contacts);
  [[nodiscard]] double chord_approach(const Context& context, std::uint64_t key) const;
  std::optional<TimeOfImpact> next_impact(const Context& context, std::uint64_t key, double time);
  void enqueue(const Bodies& bodies, const Event& event);
  void predict_sensing(Context& context, std::uint64_t key, double time);
  void predict(Context& context, std::uint64_t key, double time);
  void predict_all(Context& context, std::uint32_t body, double time);
  void bring_forward(Context& context, std::uint32_t body, double time);
  [[nodiscard]] double change_of_travel(const Context& context, std::uint32_t body,
                                        double arm) const;
  [[nodiscard]] bool keeps_course(const Context& context, std::uint32_t body) const;
  void change_courses(Context& context, double time);

  // In sweep_choice.cpp
  [[nodiscard]] bool pass_apart(const Context& context, std::uint32_t a, std::uint32_t b,
                                double time) const;
  /// The quick answer for most pairs, in either order.
  [[nodiscard]] bool is_plainly_clear(const Context& context, std::uint32_t a, std::uint32_t b,
                                      double time) const;
  [[nodiscard]] bool is_fast(const Context& context, std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] bool is_fenced(const Context& context, std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] bool needs_sweep(const Context& context, std::uint32_t a, std::uint32_t b) const;

  // In impact_events.cpp
  void gather_face(Context& context, const Event& event);
  bool gather_near_bounce(Context& context, const Event& event);
  bool gather_simultaneous(Context& context, const Event& event);
  void charge(std::uint64_t key, std::uint32_t cost);
  bool strike(Context& context, const Event& event, std::size_t index);
  bool delay_if_wedged(const Context& context, const Event& event, double speed);
  void take_velocity(Context& context, const Event& event, const Motion& taken);
  void stop_at_fence(Context& context, const Event& event);
  bool halt(Context& context, const Event& event);
  [[nodiscard]] std::uint32_t cost_of_settling(std::uint32_t spent, bool patient) const;
  bool meet(Context& context, const Event& event);
  void note_sensing(const Context& context, const Event& event);
  void handle(Context& context, const Event& event);

  // In settling.cpp
  void enlist(Context& context, std::uint32_t body);
  void gather_around(Context& context, std::uint32_t body, double time, Firmness firmness);
  bool gather_cluster(Context& context, std::uint64_t key, double time, Firmness firmness);
  void assemble(const Context& context, Firmness firmness);
  void report_settling(Context& context);
  bool settle(Context& context, std::uint64_t key, double time, Firmness firmness);

  Partners with_;
  Request request_;
  ImpactSearch search_;
  std::vector<Track> tracks_;
  std::vector<std::uint32_t> tracked_;
  std::vector<Motion> foreseen_;  ///< that the impacts of a body were foreseen for
  std::vector<Event> queue_;
  /// The pairs of a jam, each with the approach that no impact could stop.
  std::vector<std::pair<std::uint64_t, double>> jammed_;
  std::vector<Contact> contacts_;
  std::vector<Contact> together_;
  std::vector<std::uint32_t> near_;
  std::vector<std::uint32_t> shaken_;  ///< the bodies whose courses an event changes

  std::uint64_t settling_ = 0;  ///< the pair that the cluster grows from
  std::size_t enlisted_ = 0;
  std::vector<std::uint32_t> cluster_;
  std::vector<Mechanism*> cluster_mechanisms_;
  std::vector<double> approaches_;
  Assembly assembly_;
};

}  // namespace invar2d::detail
