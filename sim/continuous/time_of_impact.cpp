#include "continuous/time_of_impact.hpp"

#include <algorithm>
#include <numbers>

#include "continuous/outlook.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// Between two looks, a pair sinks in by at most this share.
constexpr double stride_share = 0.25;

/// The share of its stride that a pair may sink in by the next look. Most searches end within a few
/// looks, and can afford to miss next to nothing; a long one hurries.
double fineness_after(std::uint32_t looks) {
  if (looks < 64) {
    return 1.0 / 32;
  }
  return looks < 1024 ? 1.0 / 8 : 1.0 / 2;
}

/// A search gives up after this much work, in corners, circles and cells: a few milliseconds. That
/// is some 6,000 looks at two boxes, or 8,000 laps of a torus.
constexpr std::size_t most_work = std::size_t{1} << 18U;
/// What a look or a lap costs, whatever it finds.
constexpr std::size_t fixed_work = 32;
/// A body of thousands of corners adds this much for each, so that it still gets its looks.
constexpr std::size_t work_per_corner = 64;
/// With no more pairs of colliders in reach than this, the next look reaches farther.
constexpr std::size_t few_collider_pairs = 4;

/// A sliver may sink further than its own thickness into something thicker, or it would take
/// thousands of looks.
double stride_between(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  const double shorter =
      b < first_body_slot ? bodies.radius[a] : std::min(bodies.radius[a], bodies.radius[b]);
  const double thicker = b == walls_slot ? shorter
                         : bodies.either_uses(a, b, feature::lines)
                             ? 0
                             : std::max(bodies.thickness[a], bodies.thickness[b]);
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
  if (speed_squared > 0x1p600 && is_finite(velocity)) {
    // The products below would overflow, so time is counted in a smaller unit.
    const auto slow = times_within(offset, 0x1p-300 * velocity, reach, 0x1p300 * duration);
    return slow ? std::optional(Interval{0x1p-300 * slow->from, 0x1p-300 * slow->to}) : slow;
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

/// The times within [0, duration] at which a body's bounding box is near the cells that have edges.
std::optional<Interval> times_over_tiles(const TileGrid& tiles, const Sweep& body, double radius,
                                         double duration) {
  Interval times{0, duration};
  const auto narrow = [&](const TileAxis& axis, double place, double speed) {
    const double least = axis.start_of(axis.edged().first - 1) - radius - place;
    const double most = axis.start_of(axis.edged().last + 2) + radius - place;
    if (speed != 0) {
      times.from = std::max(times.from, std::min(least / speed, most / speed));
      times.to = std::min(times.to, std::max(least / speed, most / speed));
    } else if (least > 0 || most < 0) {
      times.to = -1;
    }
  };
  narrow(tiles.x, body.position.x, body.motion.velocity.x);
  narrow(tiles.y, body.position.y, body.motion.velocity.y);
  return times.from <= times.to ? std::optional(times) : std::nullopt;
}

/// How long a relative velocity takes to go round a torus, one way or the other.
double lap_time(V2 size, V2 velocity) {
  return 1 / std::max(std::abs(velocity.x) / size.x, std::abs(velocity.y) / size.y);
}

/// About: a compound has no outline.
std::size_t corners_of(const Polygon& polygon) {
  return polygon.outline.empty() ? 4 * polygon.cores.size() : polygon.outline.size();
}

/// How far the first look reaches: about the size of the colliders of a body that has several, so
/// that it finds few of them.
double first_reach(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  double reach = b == tiles_slot ? std::max(scene.bodies.radius[a], scene.bodies.thickness[b])
                                 : scene.bodies.radius[a] + scene.bodies.radius[b];
  for (const std::uint32_t body : {a, b}) {
    if (const Polygon* polygon = polygon_of(scene, body);
        polygon != nullptr && polygon->cores.size() > 1) {
      const double grain = polygon->radius / std::sqrt(static_cast<double>(polygon->cores.size()));
      reach = std::min(reach, b == tiles_slot ? std::max(grain, scene.bodies.thickness[b]) : grain);
    }
  }
  return reach;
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
  double least_speed = 0;  ///< `LookLimits::any_touch` for a sensor
  V2 shift;
  std::size_t work = 0;
  std::size_t last_work = 0;  ///< of the last look

  [[nodiscard]] bool has_sensor() const { return least_speed == LookLimits::any_touch; }

  /// Most searches never come near their budget, and need not work it out.
  [[nodiscard]] bool is_spent() const { return work > most_work && work > budget(); }

  [[nodiscard]] std::size_t budget() const {
    std::size_t sum = most_work;
    for (const std::uint32_t body : {a.body, b.body}) {
      const Polygon* polygon = polygon_of(scene, body);
      sum += polygon != nullptr ? work_per_corner * corners_of(*polygon) : 0;
    }
    return sum;
  }

  [[nodiscard]] double spin_of(const Sweep& sweep) const {
    return scene.bodies.has(sweep.body, flag::polygon) ? sweep.motion.spin : 0;
  }

  [[nodiscard]] Encounter at(double time) const {
    const auto frame = [&](const Sweep& sweep) {
      return Frame{sweep.position + time * sweep.motion.velocity,
                   scene.bodies.has(sweep.body, flag::polygon)
                       ? rotation_of(sweep.angle + time * sweep.motion.spin)
                       : Rotation{}};
    };
    return {a.body, b.body, frame(a), frame(b), shift, a.sensor, b.sensor};
  }

  [[nodiscard]] MovingShape moving(const Sweep& sweep, const PlacedShape& shape) const {
    return {shape, {sweep.motion.velocity, spin_of(sweep)}, scene.bodies.lever[sweep.body]};
  }

  Outlook look(const Encounter& pair, const MovingShape& of_a, const MovingShape& of_b,
               const LookLimits& limits) {
    const Outlook outlook = look_ahead(scene.setup, pair, of_a, of_b, limits);
    work += fixed_work + outlook.work;
    return outlook;
  }

  /// Following each corner of a body that turns many times would take looks in proportion to its
  /// spin. But it stays within the ring that it sweeps, and so is safe until that ring has sunk in.
  /// At twice the depth that a look may skip, the next corner to pass is sure to be seen.
  double safe_time_of_spinners(const Encounter& pair, const MovingShape& of_a,
                               const MovingShape& of_b, LookLimits limits) {
    const double depth = 2 * limits.stride;
    const auto spins = [&](const MovingShape& body) {
      return std::abs(body.motion.spin) * limits.horizon > std::numbers::pi;
    };
    const auto as_disc = [&](const MovingShape& body, double share = 1) {
      return MovingShape{
          {nullptr, body.shape.radius - share * depth, {body.shape.frame.origin, {}}},
          {body.motion.velocity, 0}};
    };
    const auto time_in_hollow = [&](const MovingShape& drum, const MovingShape& inside) {
      if (b.body < first_body_slot || drum.shape.collider_count() == 1 ||
          drum.shape.radius < inside.shape.radius) {
        return 0.0;
      }
      const double room = drum.shape.polygon->hollow - inside.shape.radius + depth;
      const auto times = length(pair.offset()) < room
                             ? times_within(pair.offset(), b.motion.velocity - a.motion.velocity,
                                            room, limits.horizon)
                             : std::nullopt;
      return times ? times->to : 0;
    };
    limits.least_speed = LookLimits::any_touch;
    double time = 0;
    if (spins(of_a)) {
      time =
          std::max(look(pair, as_disc(of_a), of_b, limits).quiet_time, time_in_hollow(of_a, of_b));
    }
    if (spins(of_b)) {
      time = std::max(
          {time, look(pair, of_a, as_disc(of_b), limits).quiet_time, time_in_hollow(of_b, of_a)});
    }
    if (spins(of_a) && spins(of_b)) {
      time = std::max(time, look(pair, as_disc(of_a, 0.5), as_disc(of_b, 0.5), limits).quiet_time);
    }
    return time;
  }
};

std::optional<ImpactSearch::Approach> ImpactSearch::deepest_approach(Search& search, double time,
                                                                     double margin) {
  ++looks_;
  search.work += fixed_work + search.last_work;
  contacts_.clear();
  narrow_.collide(search.scene, search.at(time), margin, contacts_);
  std::optional<Approach> deepest;
  for (const Contact& contact : contacts_) {
    for (const ContactPoint& point : contact.points) {
      const double speed = -parting_speed(contact.normal, point, search.a.motion, search.b.motion);
      if (speed > search.least_speed && (!deepest || point.depth > deepest->depth)) {
        deepest = Approach{point.depth, speed};
      }
    }
  }
  return deepest;
}

/// Newton's method on the depth, kept between a time that is clear and one that is not. A pair that
/// `touched` at the clear time may have no such root: its impact is when it has become fast.
double ImpactSearch::refine(Search& search, double clear, bool touched, double hit,
                            Approach approach) {
  constexpr int most_rounds = 16;
  const double tolerance =
      1e-3 * margin_share * pair_thickness(search.scene.bodies, search.a.body, search.b.body);
  std::optional<Approach> last = approach;
  double time = hit;
  for (int round = 0; round < most_rounds && clear < hit && !search.is_spent(); ++round) {
    if (last && std::abs(last->depth) <= tolerance) {
      return time;
    }
    const double guess = last ? time - last->depth / last->speed : clear;
    if (touched && guess <= clear && approach.speed <= 1.5 * search.least_speed) {
      break;
    }
    time = guess > clear && guess < hit ? guess : 0.5 * (clear + hit);
    last = deepest_approach(search, time, stride_share);
    if (last && last->depth >= 0) {
      hit = time;
      approach = *last;
    } else {
      clear = time;
    }
  }
  return hit;
}

/// Conservative advancement: goes on by as long as is sure to be safe, and looks again.
std::optional<TimeOfImpact> ImpactSearch::advance(Search& search, double from, double to) {
  const Scene& scene = search.scene;
  const Bodies& bodies = scene.bodies;
  const std::uint32_t body_a = search.a.body;
  const std::uint32_t body_b = search.b.body;
  const double stride = stride_between(bodies, body_a, body_b);
  LookLimits limits{.thickness = pair_thickness(bodies, body_a, body_b),
                    .least_speed = search.least_speed};
  double clear = from;
  bool touched = false;
  const auto impact_at = [&](double time) -> std::optional<TimeOfImpact> {
    const auto approach = deepest_approach(search, time, touch_share);
    if (!approach) {
      return std::nullopt;
    }
    return TimeOfImpact{
        search.has_sensor() ? time : refine(search, clear, touched, time, *approach), search.shift,
        false};
  };
  const double least_reach = first_reach(scene, body_a, body_b);
  limits.reach = least_reach;
  limits.most_work = search.budget();
  for (double time = from; time < to;) {
    if (search.is_spent()) {
      return TimeOfImpact{clear, search.shift, true};
    }
    const Encounter pair = search.at(time);
    const MovingShape a = search.moving(search.a, shape_a(scene, pair));
    const MovingShape b = search.moving(search.b, shape_b(scene, pair));
    limits.horizon = to - time;
    limits.stride = fineness_after(looks_) * stride;
    ++looks_;
    const Outlook outlook = search.look(pair, a, b, limits);
    search.last_work = outlook.work;
    if (outlook.quiet_time >= limits.horizon) {
      return std::nullopt;
    }
    if (outlook.quiet_time == 0 && outlook.touching) {
      if (const auto impact = impact_at(time)) {
        return impact;
      }
    }
    double step = outlook.safe_time;
    if (step < limits.horizon) {
      step = std::max(step, search.safe_time_of_spinners(pair, a, b, limits));
    }
    // Empty space is crossed in doubling strides. Tiles cost by the area, so there it gains
    // nothing.
    const bool sparse = outlook.collider_pairs <= few_collider_pairs && body_b != tiles_slot;
    limits.reach = sparse ? 2 * limits.reach : std::max(least_reach, limits.reach / 4);
    clear = time;
    touched = outlook.touching;
    // A spin can be so fast that a safe step is lost in the rounding of the time.
    time = std::min(to, std::max(std::nextafter(time, to), time + step));
  }
  return impact_at(to);
}

/// Between two times, at the image `search.shift`.
std::optional<TimeOfImpact> ImpactSearch::search_image(Search& search, double from, double to) {
  const Bodies& bodies = search.scene.bodies;
  const V2 offset = (search.b.position - search.a.position) + search.shift;
  const V2 velocity = search.b.motion.velocity - search.a.motion.velocity;
  const auto near = times_within(offset, velocity,
                                 bodies.radius[search.a.body] + bodies.radius[search.b.body], to);
  if (!near || near->to < from) {
    return std::nullopt;
  }
  if (bodies.has(search.a.body, flag::polygon) || bodies.has(search.b.body, flag::polygon) ||
      bodies.either_uses(search.a.body, search.b.body, feature::one_way)) {
    return advance(search, std::max(from, near->from), near->to);
  }
  const V2 then = offset + near->from * velocity;
  if (search.has_sensor() || -dot(then, velocity) > search.least_speed * length(then)) {
    return TimeOfImpact{near->from, search.shift, false};
  }
  return std::nullopt;
}

/// On a torus the path is taken one lap at a time, so that an early impact costs no later lap.
std::optional<TimeOfImpact> ImpactSearch::search_bodies(Search& search, double duration) {
  const Setup& setup = search.scene.setup;
  if (!setup.wraps) {
    return search_image(search, 0, duration);
  }
  const Bodies& bodies = search.scene.bodies;
  const V2 offset = search.b.position - search.a.position;
  const V2 velocity = search.b.motion.velocity - search.a.motion.velocity;
  const double reach = bodies.radius[search.a.body] + bodies.radius[search.b.body];
  // The shifts that bring b within reach of a between two times.
  const auto shifts = [&](double from, double to) {
    const V2 start = offset + from * velocity;
    const V2 end = offset + to * velocity;
    return Region{{-std::max(start.x, end.x) - reach, -std::max(start.y, end.y) - reach},
                  {reach - std::min(start.x, end.x), reach - std::min(start.y, end.y)}};
  };
  // Bodies in different lanes never meet, however many laps they make.
  const Region all = shifts(0, duration);
  if (!(std::ceil(all.low.x / setup.size.x) <= std::floor(all.high.x / setup.size.x) &&
        std::ceil(all.low.y / setup.size.y) <= std::floor(all.high.y / setup.size.y))) {
    return std::nullopt;
  }
  const double lap = lap_time(setup.size, velocity);
  std::optional<TimeOfImpact> first;
  double from = 0;
  do {
    search.work += fixed_work;
    if (search.is_spent()) {
      return TimeOfImpact{from, nearest_shift(setup, offset + from * velocity), true};
    }
    const double to = std::min(duration, from + lap);
    const Region near = shifts(from, to);
    for_each_image(setup, near.low, near.high, [&](V2 shift) {
      ++search.work;
      search.shift = shift;
      const auto impact = search_image(search, from, first ? first->time : to);
      if (impact && (!first || impact->time < first->time)) {
        first = impact;
      }
    });
    from = to;
  } while (!first && from < duration);
  return first;
}

std::optional<TimeOfImpact> ImpactSearch::first_impact(const Scene& scene, const Sweep& a,
                                                       const Sweep& b, double duration,
                                                       double least_speed) {
  const Bodies& bodies = scene.bodies;
  const Setup& setup = scene.setup;
  looks_ = 0;
  if (b.body == walls_slot && !bodies.has(a.body, flag::polygon)) {
    return disc_meets_wall(scene, a, duration, least_speed);
  }
  const bool sensor = bodies.either_is_sensor(a.body, b.body) || a.sensor != 0 || b.sensor != 0;
  Search search{scene, a, b, sensor ? LookLimits::any_touch : least_speed};
  const V2 velocity = b.motion.velocity - a.motion.velocity;
  // Along an axis of a torus and without spin, each lap is like the first.
  if (setup.wraps && (velocity.x == 0 || velocity.y == 0) && search.spin_of(a) == 0 &&
      search.spin_of(b) == 0) {
    duration = std::min(duration, 2 * lap_time(setup.size, velocity));
  }
  if (b.body >= first_body_slot) {
    return search_bodies(search, duration);
  }
  if (b.body == walls_slot || setup.wraps) {
    return advance(search, 0, duration);
  }
  const auto over = times_over_tiles(*setup.tiles, a, bodies.radius[a.body], duration);
  return over ? advance(search, over->from, over->to) : std::nullopt;
}

}  // namespace invar2d::detail
