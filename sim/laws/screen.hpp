#pragma once

#include <array>
#include <vector>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Clears most pairs of a large world of tunnelling, by bounds that cost far less than following
/// their probes. It may suspect a pair wrongly, but never clears one wrongly.
class Screen {
 public:
  /// A body in this step.
  struct alignas(64) Mover {
    Course course;
    double radius = endless;
    double reach = 0;  ///< of its farthest probe's centre
    std::uint32_t body = 0;
    std::uint32_t screened_with = nobody;  ///< last
    bool has_turns = false;                ///< whether the next has been worked out
    std::array<Rotation, 2> turns;
  };

  explicit Screen(Inquiry& inquiry) : inquiry_(inquiry) {}

  void begin_step();
  /// Its shape may have changed.
  void forget(std::uint32_t body);
  void forget_all() { spreads_.clear(); }

  /// It is good until the next call.
  Mover& mover(std::uint32_t body) {
    return movers_[index_[body] != nobody ? index_[body] : add(body)];
  }
  /// Boxes around the way of each stick of a body's outline. False if it has none, or over `most`.
  bool trace_outline(std::uint32_t body, std::size_t most, std::vector<Box>& boxes);
  /// Whether a probe of either can have been inside the other at some time in the step.
  bool may_enter(std::uint32_t a, std::uint32_t b) { return suspects(a, b, 0); }
  /// Whether they have moved against each other faster than two slow bodies can, of which neither
  /// outruns the pair's thickness. Those do not get that far without a deep contact.
  bool is_brisk(std::uint32_t a, std::uint32_t b) {
    const Pace pace = pace_between(a, b);
    const double left = pace.slow - pace.unrest;
    return !(dot(pace.way, pace.way) < left * std::abs(left));
  }
  /// As `may_enter`, for a brisk pair, which a closer look may show to be slow.
  bool may_cross(std::uint32_t a, std::uint32_t b) {
    return suspects(a, b, pace_between(a, b).slow);
  }
  /// Of a body that has been screened in this step.
  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    prefetch_bytes(&movers_[index_[body]], sizeof(Mover));
  }

  /// Whether they move so much alike that all which keep pace with either are slow to each other.
  bool keeps_pace(std::uint32_t a, std::uint32_t b) {
    const Pace pace = pace_between(a, b);
    return size_of(pace.way) + pace.unrest < inquiry_.witnessed.thinnest / 3;
  }

 private:
  /// Of a body's probes; a negative reach if they are not yet known.
  struct Spread {
    double reach = -1;
    double least_probe = 0;  ///< the radius of the smallest
    std::size_t sticks = 0;  ///< in its outline
  };
  /// The first and quickest test reads only this, of a body or of a pair.
  struct Pace {
    V2 way;
    double unrest = 0;      ///< how far turning and straying can advance a surface besides
    double slow = endless;  ///< a body's thickness, if it can move; a pair's most slow travel
  };
  struct Passing;

  Pace pace_between(std::uint32_t a, std::uint32_t b) {
    mover(a);
    mover(b);
    const Pace& p = paces_[a];
    const Pace& q = paces_[b];
    const double thinner = std::min(p.slow, q.slow);
    return {p.way - q.way, p.unrest + q.unrest,
            std::max(p.slow, q.slow) == endless ? thinner : 2 * thinner};
  }
  const Spread& spread_of(std::uint32_t body);
  std::uint32_t add(std::uint32_t body);
  bool suspects(std::uint32_t a, std::uint32_t b, double slow);
  bool suspects_closely(Mover& small, Mover& large, V2 offset, double slow);

  Inquiry& inquiry_;
  std::vector<Mover> movers_;
  std::vector<std::uint32_t> index_;  ///< of each body among them
  std::vector<Pace> paces_;           ///< by body
  std::vector<Spread> spreads_;       ///< by body
};

}  // namespace invar2d::detail::laws
