#include "continuous/fast_bodies.hpp"

#include <algorithm>
#include <tuple>

#include "contacts/strike.hpp"
#include "integrate/integrate.hpp"

namespace invar2d::detail {
namespace {

// Wedged bodies and inelastic collapse would take endless impacts. A body that has used up its
// allowance keeps its velocity, but for the rest of the drift rides with what it lies against, as
// does whatever runs into it. That is booked to `overlap`, and it passes through nothing.
constexpr std::uint16_t allowance = 4096;
constexpr std::uint16_t dear_impact_cost = 32;  ///< one that is lossy, or takes no time

double travel_of(const Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  return context.dt *
         (length(bodies.velocity(body)) + std::abs(bodies.spin[body]) * bodies.lever[body]);
}

Region swept_bounds(V2 from, V2 to, double radius) {
  const V2 half = (1 + slop_share) * V2{radius, radius};
  return {V2{std::min(from.x, to.x), std::min(from.y, to.y)} - half,
          V2{std::max(from.x, to.x), std::max(from.y, to.y)} + half};
}

constexpr auto comes_later = [](const auto& p, const auto& q) {
  return std::tie(p.meeting.time, p.key, p.version_a, p.version_b) >
         std::tie(q.meeting.time, q.key, q.version_a, q.version_b);
};

}  // namespace

FastBodies::Track& FastBodies::track(std::uint32_t body) {
  if (!tracks_[body].listed) {
    tracked_.push_back(body);
    tracks_[body].listed = true;
  }
  return tracks_[body];
}

Sweep FastBodies::flight(const Bodies& bodies, std::uint32_t body, double time) const {
  const Motion motion =
      tracks_[body].rides() ? Motion{tracks_[body].ride.velocity, 0} : bodies.motion(body);
  const double since = time - tracks_[body].time;
  return {body, bodies.position(body) + since * motion.velocity,
          bodies.angle[body] + since * motion.spin, motion};
}

bool FastBodies::is_fast_pair(const Context& context, std::uint32_t a, std::uint32_t b) const {
  const Bodies& bodies = context.bodies;
  const auto is_fast = [&](std::uint32_t body, std::uint32_t partner) {
    const double partner_thickness =
        partner == walls_slot ? bodies.thickness[body] : bodies.thickness[partner];
    return tracks_[body].rides() || (bodies.has(body, flag::moves) &&
                                     std::max(tracks_[body].travel, travel_of(context, body)) >
                                         fast_travel(bodies.thickness[body], partner_thickness));
  };
  // A body that was hit may already lie deep in a wall, so it gets no further grace there.
  return (tracks_[a].version > 0 && !bodies.is_dynamic(b)) || is_fast(a, b) || is_fast(b, a);
}

void FastBodies::predict(Stage& stage, std::uint64_t key, double time) {
  Context& context = stage.context;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  const double left = 0.5 * context.dt - time;
  if (left < 0 || !may_touch(context.scene, a, b) || !is_fast_pair(context, a, b)) {
    return;
  }
  ++context.counters.narrow_checks;
  if (auto meeting = search_.first_impact(
          context.scene, flight(context.bodies, a, time), flight(context.bodies, b, time), left,
          0.05 * pair_thickness(context.bodies, a, b) / context.dt)) {
    meeting->time += time;
    queue_.push_back({*meeting, key, tracks_[a].version, tracks_[b].version});
    std::push_heap(queue_.begin(), queue_.end(), comes_later);
  }
}

void FastBodies::predict_all(Stage& stage, std::uint32_t body, double time) {
  Context& context = stage.context;
  const Bodies& bodies = context.bodies;
  const Setup& setup = context.scene.setup;
  if (!std::isfinite(travel_of(context, body) + terms_of(bodies.position(body)))) {
    return;
  }
  const Region path =
      swept_bounds(bodies.position(body), stage.destinations.position(body), bodies.radius[body]);
  context.counters.pair_checks += stage.neighbours.find(path, near_);
  for (const std::uint32_t other : near_) {
    if (other != body) {
      predict(stage, ordered_key(bodies, body, other), time);
    }
  }
  if (!bodies.is_dynamic(body)) {
    return;
  }
  if (setup.walled && (path.low.x <= 0 || path.low.y <= 0 || path.high.x >= setup.size.x ||
                       path.high.y >= setup.size.y)) {
    predict(stage, pair_key(body, walls_slot), time);
  }
  if (setup.tiles) {
    predict(stage, pair_key(body, tiles_slot), time);
  }
}

void FastBodies::bring_forward(Stage& stage, std::uint32_t body, double time) {
  Context& context = stage.context;
  Bodies& bodies = context.bodies;
  Track& own = track(body);
  const Sweep now = flight(bodies, body, time);
  if (own.rides()) {
    book_displacement(context, body,
                      (time - own.time) * (own.ride.velocity - bodies.velocity(body)),
                      Account::overlap);
  }
  bodies.set_position(body, now.position);
  bodies.angle[body] = now.angle;
  own.time = time;
  own.travel = std::max(own.travel, travel_of(context, body));
}

void FastBodies::change_course(Stage& stage, std::uint32_t body) {
  const Bodies& bodies = stage.context.bodies;
  ++tracks_[body].version;
  const Sweep end = flight(bodies, body, 0.5 * stage.context.dt);
  stage.destinations.x[body] = end.position.x;
  stage.destinations.y[body] = end.position.y;
  stage.destinations.angle[body] = end.angle;
  stage.neighbours.follow(bodies, body, bodies.position(body), end.position);
}

/// The pair's contacts come first. A polygon's other fixed supports follow, as they may be part of
/// the same face.
void FastBodies::gather_contacts(Stage& stage, const Event& event) {
  const Scene& scene = stage.context.scene;
  const Bodies& bodies = scene.bodies;
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const auto frame = [&](std::uint32_t body) {
    const Sweep now = flight(bodies, body, event.meeting.time);
    return Frame{now.position,
                 bodies.has(body, flag::polygon) ? rotation_of(now.angle) : Rotation{}};
  };
  const Frame frame_a = frame(a);
  const auto collide = [&](std::uint32_t other, V2 shift) {
    search_.narrow().collide(scene, {a, other, frame_a, frame(other), shift},
                             ImpactSearch::margin_share, contacts_);
  };
  contacts_.clear();
  collide(b, event.meeting.shift);
  if (contacts_.empty() || contacts_.front().sensor || bodies.has(b, flag::moves) ||
      !bodies.has(a, flag::polygon) || scene.census.fixed_bodies == 0) {
    return;
  }
  stage.neighbours.find(swept_bounds(frame_a.origin, frame_a.origin, bodies.radius[a]), near_);
  if (scene.setup.tiles) {
    near_.push_back(tiles_slot);
  }
  for (const std::uint32_t other : near_) {
    if (other != b && !bodies.has(other, flag::moves) && may_touch(scene, a, other)) {
      collide(other, nearest_shift(scene.setup, bodies.position(other) - frame_a.origin));
    }
  }
}

/// Strikes the pair's contact that approaches fastest.
bool FastBodies::strike_pair(Stage& stage, const Event& event) {
  Context& context = stage.context;
  const Motion a = context.bodies.motion(first_of(event.key));
  const Motion b = context.bodies.motion(second_of(event.key));
  std::size_t fastest = 0;
  for (std::size_t k = 1; k < contacts_.size() && contacts_[k].key() == event.key; ++k) {
    if (closing_of(contacts_[k], a, b).speed > closing_of(contacts_[fastest], a, b).speed) {
      fastest = k;
    }
  }
  return !contacts_.empty() && strike(context, stage.mechanisms, contacts_, fastest,
                                      stage.gravity_time + event.meeting.time);
}

FastBodies::Ride FastBodies::shared_ride(const Bodies& bodies, const Event& event) const {
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const Ride& of_a = tracks_[a].ride;
  Ride of_b = tracks_[b].ride;
  if (event.meeting.unsure || contacts_.empty()) {
    return {Grip::still, {}};
  }
  if (!bodies.has(b, flag::moves)) {
    const V2 along = perp(contacts_.front().normal);
    const V2 velocity = flight(bodies, a, event.meeting.time).motion.velocity;
    return of_a.grip < Grip::sliding ? Ride{Grip::sliding, dot(velocity, along) * along}
                                     : Ride{Grip::still, {}};
  }
  if (!bodies.is_dynamic(b)) {
    const V2 arm = flight(bodies, a, event.meeting.time).position -
                   (flight(bodies, b, event.meeting.time).position + event.meeting.shift);
    of_b = {Grip::kinematic, bodies.velocity(b) + bodies.spin[b] * perp(arm)};
  }
  if (of_a.grip != of_b.grip) {
    return of_a.grip > of_b.grip ? of_a : of_b;
  }
  if (of_a.grip != Grip::none) {
    return {Grip::still, {}};
  }
  return {Grip::cluster,
          (bodies.mass[a] * bodies.velocity(a) + bodies.mass[b] * bodies.velocity(b)) /
              (bodies.mass[a] + bodies.mass[b])};
}

/// Grips only grow firmer, so this comes to an end.
void FastBodies::lock_together(Stage& stage, const Event& event) {
  const Bodies& bodies = stage.context.bodies;
  const Ride ride = shared_ride(bodies, event);
  shaken_.clear();
  for (const std::uint32_t end : {first_of(event.key), second_of(event.key)}) {
    for_each_shaken(bodies, stage.mechanisms, end, [&](std::uint32_t body) {
      if (tracks_[body].ride.grip < ride.grip) {
        bring_forward(stage, body, event.meeting.time);
        tracks_[body].ride = ride;
        change_course(stage, body);
        shaken_.push_back(body);
      }
    });
  }
  for (const std::uint32_t body : shaken_) {
    predict_all(stage, body, event.meeting.time);
  }
}

void FastBodies::handle(Stage& stage, const Event& event) {
  const Bodies& bodies = stage.context.bodies;
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const double time = event.meeting.time;
  gather_contacts(stage, event);
  if (!contacts_.empty()) {
    stage.touches.push_back(touch_of(contacts_.front(), flight(bodies, a, time).position));
  }
  if (bodies.has(a, flag::sensor) || bodies.has(b, flag::sensor)) {
    return;
  }
  if (event.meeting.unsure || tracks_[a].rides() || tracks_[b].rides() ||
      std::max(tracks_[a].spent, tracks_[b].spent) >= allowance) {
    lock_together(stage, event);
    return;
  }
  const bool wedged = time - tracks_[a].time < 1e-9 * stage.context.dt;
  shaken_.clear();
  for (const std::uint32_t end : {a, b}) {
    for_each_shaken(bodies, stage.mechanisms, end, [&](std::uint32_t body) {
      // The two ends may share a mechanism.
      if (std::find(shaken_.begin(), shaken_.end(), body) == shaken_.end()) {
        shaken_.push_back(body);
        bring_forward(stage, body, time);
      }
    });
  }
  if (!strike_pair(stage, event)) {
    // The paths approach, but with gravity and the joints counted in the bodies do not. Look again
    // a little later.
    predict(stage, event.key, time + stage.context.dt / 16);
    return;
  }
  for (const std::uint32_t body : shaken_) {
    if (body == a || body == b) {
      tracks_[body].spent += contacts_.front().surface.lossless() && !wedged ? 1 : dear_impact_cost;
    }
    change_course(stage, body);
  }
  for (const std::uint32_t body : shaken_) {
    predict_all(stage, body, time);
  }
}

void FastBodies::resolve(Stage& stage, std::span<const std::uint32_t> hurried) {
  // Here and not at the end, which a drift that throws does not reach.
  for (const std::uint32_t body : tracked_) {
    tracks_[body] = {};
  }
  tracked_.clear();
  queue_.clear();
  tracks_.resize(stage.context.bodies.count);
  for (const std::uint32_t body : hurried) {
    predict_all(stage, body, 0);
  }
  while (!queue_.empty()) {
    const Event event = queue_.front();
    // Both ends of a pair may have foreseen the same meeting.
    while (!queue_.empty() && !comes_later(queue_.front(), event)) {
      std::pop_heap(queue_.begin(), queue_.end(), comes_later);
      queue_.pop_back();
    }
    if (tracks_[first_of(event.key)].version == event.version_a &&
        tracks_[second_of(event.key)].version == event.version_b) {
      handle(stage, event);
    }
  }
  for (const std::uint32_t body : tracked_) {
    if (tracks_[body].rides()) {
      bring_forward(stage, body, 0.5 * stage.context.dt);
    }
  }
}

}  // namespace invar2d::detail
