#include "laws/tunnelling_law.hpp"

#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {
namespace {

Knot blend(const Knot& from, const Knot& to, double share) {
  return {0, from.position + share * (to.position - from.position),
          from.angle + share * (to.angle - from.angle)};
}

Knot knot_at(const Knot& from, const Knot& to, double time) {
  return time >= to.time ? to : blend(from, to, (time - from.time) / (to.time - from.time));
}

}  // namespace

/// Cuts the step wherever either path bends, and where a polygon has turned a little.
void TunnellingLaw::line_up(const Traveller& a, const Traveller& b) {
  constexpr double slight_turn = 0.05;
  constexpr double most_pieces = 1024;
  const auto frame = [](const Traveller& traveller, const Knot& knot) {
    return Frame{knot.position + traveller.shift,
                 traveller.solid.turns() ? rotation_of(knot.angle) : Rotation{}};
  };
  const auto turn = [](const Traveller& traveller, const Knot& from, const Knot& to) {
    return traveller.solid.turns() ? std::abs(to.angle - from.angle) : 0;
  };
  std::array<Knot, 2> last{a.path.front(), b.path.front()};
  frames_.assign(1, {frame(a, last[0]), frame(b, last[1])});
  for (std::size_t p = 1, q = 1; p < a.path.size() || q < b.path.size();) {
    const Knot& next_a = a.path[std::min(p, a.path.size() - 1)];
    const Knot& next_b = b.path[std::min(q, b.path.size() - 1)];
    const double time = std::min(p < a.path.size() ? next_a.time : endless,
                                 q < b.path.size() ? next_b.time : endless);
    const std::array<Knot, 2> next{knot_at(a.path[p - 1], next_a, time),
                                   knot_at(b.path[q - 1], next_b, time)};
    p += p < a.path.size() && !(next_a.time > time) ? 1 : 0;
    q += q < b.path.size() && !(next_b.time > time) ? 1 : 0;
    const double turns = (turn(a, last[0], next[0]) + turn(b, last[1], next[1])) / slight_turn;
    const int pieces = 1 + static_cast<int>(turns < most_pieces ? turns : 0);
    for (int piece = 1; piece <= pieces; ++piece) {
      const double share = static_cast<double>(piece) / pieces;
      frames_.push_back(
          {frame(a, blend(last[0], next[0], share)), frame(b, blend(last[1], next[1], share))});
    }
    last = next;
  }
}

/// A small body may lie in a large one that moves, or cut its corner, by a small share of that
/// one's thickness, as a slow elastic pair is not swept.
bool TunnellingLaw::follow(const Probe& probe, bool of_a, const Traveller& other,
                           Passage& passage) {
  const Bodies& bodies = inquiry_.subject.bodies;
  const double grazing =
      bodies.has(other.body, flag::moves) ? 0.25 * bodies.thickness[other.body] : 0;
  const auto place = [&](const std::array<Frame, 2>& both) {
    return to_local(both[of_a ? 1 : 0], to_world(both[of_a ? 0 : 1], probe.centre));
  };
  bool passed = false;
  V2 from = place(frames_.front());
  for (const std::array<Frame, 2>& both : std::span(frames_).subspan(1)) {
    const V2 to = place(both);
    other.solid.find_crossings(from, to, crossings_);
    double since = 0;
    const auto sound = [&](double until) {
      const V2 middle = from + 0.5 * (since + until) * (to - from);
      passage.depth = std::max(passage.depth,
                               -other.solid.nearest(middle, 2 * grazing + probe.radius).distance);
    };
    for (const Crossing& crossing : crossings_) {
      if (dot(crossing.normal, to - from) < 0) {
        passage = {true, crossing.normal};
      } else if (passage.inside) {
        sound(crossing.share);
        const double alike = dot(passage.way_in, crossing.normal);
        passed = passed || alike < -0.5 || (alike < 0.3 && passage.depth > grazing);
        passage = {};
      }
      since = crossing.share;
    }
    if (passage.inside) {
      sound(1);
    }
    from = to;
  }
  return passed;
}

void TunnellingLaw::check(const Traveller& a, const Traveller& b, const WatchedOverlap& earlier,
                          WatchedOverlap& watched) {
  line_up(a, b);
  const Bodies& bodies = inquiry_.subject.bodies;
  std::uint32_t number = 0;
  for (const Traveller* own : {&a, &b}) {
    const Traveller& other = own == &a ? b : a;
    for (const Probe& probe : own->solid.probes()) {
      ++number;
      Passage passage{earlier.probe == number, earlier.way_in};
      if (follow(probe, own == &a, other, passage)) {
        inquiry_.findings.note(Clause::passed_through, 1, {a.body, b.body});
      }
      if (!passage.inside) {
        continue;
      }
      if (watched.probe == 0 || number == earlier.probe) {
        watched.probe = number;
        watched.way_in = passage.way_in;
      }
      if (!bodies.has(other.body, flag::moves) && passage.depth >= probe.radius) {
        inquiry_.findings.note(Clause::buried, 1, {a.body, b.body});
      }
    }
  }
}

}  // namespace invar2d::detail::laws
