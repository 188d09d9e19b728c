#include "continuous/time_of_impact.hpp"

#include <algorithm>

#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// Between two looks, a pair sinks in by at most this share.
constexpr double stride_share = 0.25;

/// A sliver may sink further than its own thickness into something thicker, or it would take
/// thousands of looks.
double stride_between(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  const double shorter =
      b < first_body_slot ? bodies.radius[a] : std::min(bodies.radius[a], bodies.radius[b]);
  const double thicker =
      b == walls_slot ? shorter : std::max(bodies.thickness[a], bodies.thickness[b]);
  return stride_share * std::max(pair_thickness(bodies, a, b), std::min(thicker, shorter / 32));
}

struct Interval {
  double from = 0;
  double to = 0;
};

/// The times within [0, duration] at which |offset + velocity·t| ≤ reach.
std::optional<Interval> times_within(V2 offset, V2 velocity, double reach, double duration) {
  const double outside = dot(offset, offset) - reach * reach;
  const double closing = -dot(offset, velocity);
  const double speed_squared = dot(velocity, velocity);
  if (outside > 0 && closing <= 0) {
    return std::nullopt;
  }
  if (speed_squared == 0) {
    return Interval{0, duration};
  }
  // Written with the miss distance, which does not cancel when the pair starts far apart.
  const double miss = cross(offset, velocity);
  const double discriminant = speed_squared * reach * reach - miss * miss;
  if (!(discriminant >= 0)) {
    return std::nullopt;
  }
  const double far_root = closing + std::sqrt(discriminant);
  const double from = outside > 0 ? outside / far_root : 0;
  if (from > duration) {
    return std::nullopt;
  }
  return Interval{from, std::clamp(far_root / speed_squared, from, duration)};
}

std::optional<TimeOfImpact> disc_meets_wall(const Scene& scene, const Sweep& disc, double duration,
                                            double least_speed) {
  std::optional<TimeOfImpact> first;
  for (const Wall& wall : walls_of(scene.setup)) {
    const double speed = dot(wall.normal, disc.motion.velocity);
    if (speed > least_speed) {
      const double gap =
          (wall.offset - dot(wall.normal, disc.position)) - scene.bodies.radius[disc.body];
      const double time = std::max(gap, 0.0) / speed;
      if (time <= (first ? first->time : duration)) {
        first = TimeOfImpact{time, {}, false};
      }
    }
  }
  return first;
}

}  // namespace

struct ImpactSearch::Search {
  const Scene& scene;
  const Sweep& a;
  const Sweep& b;
  V2 shift;
  double thickness = 0;
  double least_speed = 0;
  bool sensor = false;

  [[nodiscard]] Encounter at(double time) const {
    const auto frame = [&](const Sweep& flight) {
      return Frame{flight.position + time * flight.motion.velocity,
                   scene.bodies.has(flight.body, flag::polygon)
                       ? rotation_of(flight.angle + time * flight.motion.spin)
                       : Rotation{}};
    };
    return {a.body, b.body, frame(a), frame(b), shift};
  }
};

std::optional<ImpactSearch::Approach> ImpactSearch::deepest_approach(const Search& search,
                                                                     double time, double margin) {
  contacts_.clear();
  narrow_.collide(search.scene, search.at(time), margin, contacts_);
  std::optional<Approach> deepest;
  for (const Contact& contact : contacts_) {
    for (const ContactPoint& point : contact.points) {
      const double speed = -parting_speed(contact.normal, point, search.a.motion, search.b.motion);
      if ((search.sensor || speed > search.least_speed) &&
          (!deepest || point.depth > deepest->depth)) {
        deepest = Approach{point.depth, speed};
      }
    }
  }
  return deepest;
}

/// Newton's method on the depth, kept between a time that is clear and one that is not.
double ImpactSearch::refine(const Search& search, double clear, double hit, Approach approach) {
  constexpr int most_rounds = 16;
  const double tolerance = 1e-3 * margin_share * search.thickness;
  std::optional<Approach> last = approach;
  double time = hit;
  for (int round = 0; round < most_rounds && clear < hit; ++round) {
    if (last && std::abs(last->depth) <= tolerance) {
      return time;
    }
    const double guess = last ? time - last->depth / last->speed : clear;
    time = guess > clear && guess < hit ? guess : 0.5 * (clear + hit);
    last = deepest_approach(search, time, stride_share);
    (last && last->depth >= 0 ? hit : clear) = time;
  }
  return hit;
}

/// Conservative advancement: goes on by as long as is sure to be safe, and looks again.
std::optional<TimeOfImpact> ImpactSearch::march(const Search& search, double from, double to) {
  constexpr int most_looks = 10'000;
  const double stride = stride_between(search.scene.bodies, search.a.body, search.b.body);
  double clear = from;
  double time = from;
  for (int look = 0; look < most_looks; ++look) {
    const Outlook outlook =
        narrow_.look_ahead(search.scene, search.at(time), search.a.motion, search.b.motion, stride);
    if (outlook.touching) {
      if (const auto approach = deepest_approach(search, time, touch_share)) {
        return TimeOfImpact{search.sensor ? time : refine(search, clear, time, *approach),
                            search.shift, false};
      }
    }
    if (!(time < to) || (!outlook.touching && outlook.gap_time > to - time)) {
      return std::nullopt;
    }
    clear = time;
    time = std::min(to, time + outlook.safe_time);
  }
  return TimeOfImpact{clear, search.shift, true};
}

std::optional<TimeOfImpact> ImpactSearch::first_impact(const Scene& scene, const Sweep& a,
                                                       const Sweep& b, double duration,
                                                       double least_speed) {
  const Bodies& bodies = scene.bodies;
  const auto either = static_cast<std::uint8_t>(bodies.flags[a.body] | bodies.flags[b.body]);
  const bool discs = (either & flag::polygon) == 0;
  const double thickness = pair_thickness(bodies, a.body, b.body);
  Search search{scene, a, b, {}, thickness, least_speed, (either & flag::sensor) != 0};
  if (b.body < first_body_slot) {
    return b.body == walls_slot && discs ? disc_meets_wall(scene, a, duration, search.least_speed)
                                         : march(search, 0, duration);
  }
  const V2 offset = b.position - a.position;
  const V2 velocity = b.motion.velocity - a.motion.velocity;
  const V2 end = offset + duration * velocity;
  const double reach = bodies.radius[a.body] + bodies.radius[b.body];
  std::optional<TimeOfImpact> first;
  const auto search_image = [&](V2 shift) {
    const auto near = times_within(offset + shift, velocity, reach, duration);
    if (!near || (first && first->time <= near->from)) {
      return;
    }
    search.shift = shift;
    std::optional<TimeOfImpact> meeting;
    if (discs) {
      const V2 then = offset + shift + near->from * velocity;
      if (search.sensor || -dot(then, velocity) > search.least_speed * length(then)) {
        meeting = TimeOfImpact{near->from, shift, false};
      }
    } else {
      meeting = march(search, near->from, near->to);
    }
    if (meeting && (!first || meeting->time < first->time)) {
      first = meeting;
    }
  };
  for_each_image(
      scene.setup, {-std::max(offset.x, end.x) - reach, -std::max(offset.y, end.y) - reach},
      {reach - std::min(offset.x, end.x), reach - std::min(offset.y, end.y)}, search_image);
  return first;
}

}  // namespace invar2d::detail
