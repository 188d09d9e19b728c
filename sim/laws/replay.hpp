#pragma once

#include <span>

#include "dynamics/witness.hpp"
#include "laws/findings.hpp"
#include "laws/subject.hpp"
#include "laws/witnessed.hpp"
#include "math/prefetch.hpp"

namespace invar2d::detail::laws {

/// A body moves straight from one knot to the next.
struct Knot {
  double time = 0;
  V2 position;
  double angle = 0;
  std::uint32_t previous = nobody;
};

inline Box bounds_along(std::span<const Knot> path, double radius) {
  Box box;
  for (const Knot& knot : path) {
    box.add(knot.position);
  }
  return box.grown(radius);
}

/// A body's way through the step in brief: an even motion, and how far it has been off that.
struct Course {
  V2 start;
  V2 way;
  double stray = 0;
  double angle = 0;
  double turn = 0;
  double sway = 0;
};

/// A body that did more in this step than fly freely. Between impulses it follows the parabola of
/// its declared forces.
struct Track {
  std::uint32_t body = 0;
  std::uint32_t occasion = 0;  ///< the last that it took part in
  std::uint32_t last_knot = nobody;
  double time = 0;
  Moment now;
  Motion before;  ///< the last occasion
  Motion acceleration;
  Motion kick;  ///< the half of a spring's or the attraction's impulse that is still to come
  double inverse_mass = 0;
  double inverse_inertia = 0;
  double jostling = 0;  ///< the sum of the sizes of its changes of speed: the scale of its rounding
  double longest_correction = 0;
  Moment start;
  bool struck = false;  ///< it has had an impact

  [[nodiscard]] bool is_dynamic() const { return inverse_mass != 0; }
  [[nodiscard]] Motion mean_motion() const { return mean(before, now.motion); }
};

/// Works out, from the state before a step and the impulses in it, how each body should move.
class Replay {
 public:
  Replay(const Subject& subject, const Witnessed& witnessed)
      : subject_(subject), witnessed_(witnessed) {}

  void clear();
  void save_checkpoint();
  void return_to_checkpoint();

  void enter(Phase phase, double start, double length);
  /// From here on, a sleeper that wakes has missed the step's forces.
  void note_forces_given();
  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] double substep() const { return length_; }
  /// The time since the nearer end of the substep, which is negative before its end.
  [[nodiscard]] double lag() const { return lag_; }

  /// Brings the bodies to the time of the impulses, joins them in one island, and applies them. Of
  /// a kick it applies the first half.
  void apply(Occasion occasion, double lag, std::span<const Impulse> impulses);
  void correct(const Correction& correction);
  /// The second half of a body's kick. Returns its work.
  double finish_kick(Track& track);
  /// Brings it to the end of the step, before damping.
  void finish(Track& track) const { advance(track, subject_.def.dt); }

  /// Made if the body has none. That may move the others.
  Track& track(std::uint32_t body) {
    return tracks_[has_track(body) ? index_[body] : add_track(body)];
  }
  [[nodiscard]] const Track* find(std::uint32_t body) const {
    return has_track(body) ? &tracks_[index_[body]] : nullptr;
  }
  /// folding.hpp has moved the body's start by this share of its thickness, which is under a half.
  void note_folded(std::uint32_t body, double share) {
    shares_[body] = static_cast<Share>(1 + static_cast<int>(share * whole_share));
  }
  /// It has an impact that is yet to be applied, so no later one may be folded.
  void note_awaited(std::uint32_t body) {
    Share& share = shares_[body];
    if (share < Share::awaited) {
      share = share == Share::none ? Share::awaited : Share::struck_and_awaited;
    }
  }
  /// No less than that. It is about one for a body that has or awaits a track.
  [[nodiscard]] double folded_share(std::uint32_t body) const {
    return static_cast<int>(shares_[body]) * (1 / whole_share);
  }
  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    prefetch_line(shares_.data() + body);
  }
  [[gnu::always_inline]] void prefetch_for_track(std::uint32_t body) const {
    const Bodies& bodies = subject_.bodies;
    witnessed_.prefetch(body);
    prefetch_line(&index_[body]);
    prefetch_line(&bodies.mass[body]);
    prefetch_line(&bodies.inertia[body]);
    prefetch_line(&bodies.features[body]);
  }

  void stream_knots_in() const { stream_in(knots_, knots_.size()); }

  [[nodiscard]] std::span<Track> tracks() { return tracks_; }
  [[nodiscard]] std::uint32_t index_of(const Track& track) const {
    return static_cast<std::uint32_t>(&track - tracks_.data());
  }
  /// The index of the track that stands for a track's island.
  std::uint32_t island_of(std::uint32_t index);
  void join(std::uint32_t index, std::uint32_t other) {
    const std::uint32_t root = island_of(other);
    leaders_[island_of(index)] = root;
  }
  /// A track of the present occasion's island.
  [[nodiscard]] std::uint32_t present_island() const { return present_; }

  /// Where the engine has the body on the present occasion. It flies along the parabola's tangents
  /// at the two ends of the substep.
  [[nodiscard]] Knot pose_of(const Track& track) const {
    return {time_, position_of(track), track.now.angle - bend_ * track.acceleration.spin,
            track.last_knot};
  }
  [[nodiscard]] V2 position_of(const Track& track) const {
    return track.now.position - bend_ * track.acceleration.velocity;
  }
  /// None for a disc.
  [[nodiscard]] Rotation turn_of(const Track& track) const;
  /// What forces add to a motion in each half of the substep.
  [[nodiscard]] Motion half_gain(const Track& track) const {
    return (0.5 * length_) * track.acceleration + track.kick;
  }
  /// After the step: its knots in order, with both ends. It ends where the body is.
  void find_path(std::uint32_t body, std::vector<Knot>& path) const;
  /// The same path in brief.
  void find_course(std::uint32_t body, Course& course) const;
  /// Where a body that has no track set out.
  [[nodiscard]] Knot free_start(std::uint32_t body) const;
  /// Whether its surface can have advanced so far along a finished track.
  [[nodiscard]] bool outruns_its_thickness(const Track& track) const;

 private:
  /// A byte, so that those of a large world stay in the cache.
  enum class Share : std::uint8_t {
    none = 0,
    awaited = 253,
    struck_and_awaited = 254,
    tracked = 255
  };
  static constexpr double whole_share = 255;

  [[nodiscard]] bool has_track(std::uint32_t body) const { return shares_[body] == Share::tracked; }
  /// Returns its new motion, as reading that back whole would stall.
  static Motion advance(Track& track, double time) {
    const double span = time - track.time;
    const Motion gain = span * track.acceleration;
    track.now.position += span * (track.now.motion.velocity + 0.5 * gain.velocity);
    track.now.angle += span * (track.now.motion.spin + 0.5 * gain.spin);
    const Motion motion = track.now.motion + gain;
    track.now.motion = motion;
    track.time = time;
    return motion;
  }
  std::uint32_t add_track(std::uint32_t body);
  Track& attend(std::uint32_t body);
  void add_knot(Track& track);

  const Subject& subject_;
  const Witnessed& witnessed_;
  std::vector<Track> tracks_;
  /// For each track, another of its island; the root has its own index.
  std::vector<std::uint32_t> leaders_;
  std::vector<Knot> knots_;
  std::vector<std::uint32_t> index_;  ///< of each body's track, if it has one
  std::vector<Share> shares_;
  std::vector<Track> saved_tracks_;
  std::vector<std::uint32_t> saved_leaders_;
  std::vector<Knot> saved_knots_;
  std::vector<std::uint8_t> sleepers_;  ///< as the forces were given; empty before that

  Phase phase_ = Phase::first_drift;
  double start_ = 0;
  double length_ = 0;
  std::uint32_t occasion_ = 0;
  std::uint32_t present_ = nobody;
  double time_ = 0;
  double lag_ = 0;
  double bend_ = 0;  ///< half its square
};

/// The motion of b's material at a point relative to a's, by the arms from their centroids.
inline V2 relative_velocity(const Motion& a, V2 arm_a, const Motion& b, V2 arm_b) {
  return (b.velocity + b.spin * perp(arm_b)) - (a.velocity + a.spin * perp(arm_a));
}

}  // namespace invar2d::detail::laws
