#include <algorithm>

#include "collide/contact_finder.hpp"
#include "collide/regions.hpp"
#include "collide/surfaces.hpp"
#include "contacts/impact_law.hpp"
#include "continuous/continuous_collision.hpp"

// What happens when a pair meets within a drift.

namespace invar2d::detail {
namespace {

/// A lossless body that hits this often without a flight between is wedged. A blow that runs down a
/// row hits no body so often.
constexpr std::uint32_t lossless_chatter = 64;

}  // namespace

/// The pair's contacts come first. A polygon's other fixed supports follow, as they may be part of
/// the same face.
void ContinuousCollision::gather_face(Context& context, const Event& event) {
  const Scene& scene = context.scene;
  const Bodies& bodies = scene.bodies;
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const Frame frame_a = frame_at(bodies, a, event.impact.time);
  const auto collide = [&](std::uint32_t other, bool nearest) {
    Encounter pair{a, other, frame_a, frame_at(bodies, other, event.impact.time),
                   event.impact.shift};
    const auto add = [&] {
      search_.narrow().collide(scene, pair, ImpactSearch::margin_share, contacts_);
    };
    if (nearest) {
      pair.shift = {};
      for_each_near_image(scene, pair, 0, add);
    } else {
      add();
    }
  };
  contacts_.clear();
  collide(b, scene.setup.wraps && !bodies.has(b, flag::moves));
  if (contacts_.empty() || contacts_.front().sensor || bodies.has(b, flag::moves) ||
      !bodies.has(a, flag::polygon) || scene.census.fixed_bodies == 0) {
    return;
  }
  with_.neighbours.find(
      grown({frame_a.origin, frame_a.origin}, (1 + slop_share) * bodies.radius[a]), near_);
  if (scene.setup.tiles) {
    near_.push_back(tiles_slot);
  }
  for (const std::uint32_t other : near_) {
    if (other != b && !bodies.has(other, flag::moves) && may_touch(scene, a, other)) {
      collide(other, true);
    }
  }
}

/// A point that has all but landed, or a corner that meets the next surface by a hidden edge, shows
/// only within a wider margin. Makes that the only contact, if a bounce is due there.
bool ContinuousCollision::gather_near_bounce(Context& context, const Event& event) {
  together_.clear();
  collide_at(context, event.key, event.impact.time, speculative_share, together_);
  for (Contact contact : together_) {
    const double least_depth = -slop_share * contact.thickness;
    auto& [first, second] = contact.points;
    if (std::min(first.depth, second.depth) < least_depth) {
      first = second = first.depth > second.depth ? first : second;
      contact.count = 1;
    }
    if (first.depth >= least_depth && contact.surface.restitution > 0 &&
        impact_speed(context, contact, lag_at(context, event.impact.time)) > 0) {
      contacts_.assign(1, contact);
      return true;
    }
  }
  return false;
}

/// All the contacts between the sides of a jointed pair that meet at this instant. A real impact
/// takes time, so one that is all but closed counts too. False unless there are several.
bool ContinuousCollision::gather_simultaneous(Context& context, const Event& event) {
  const Scene& scene = context.scene;
  if (!is_jointed(scene, first_of(event.key), second_of(event.key))) {
    return false;
  }
  const Bodies& bodies = scene.bodies;
  const double time = event.impact.time;
  const std::uint64_t sides = with_.striker.sides_of(context, event.key);
  const auto gather_at = [&](std::uint32_t body) {
    find_near(context, body, time);
    for (const std::uint32_t other : near_) {
      const std::uint64_t key = ordered_key(bodies, body, other);
      const std::uint32_t a = first_of(key);
      const std::uint32_t b = second_of(key);
      if (with_.striker.sides_of(context, key) == sides && may_touch(scene, a, b) &&
          !bodies.either_is_sensor(a, b) && with_.groups.shares_time(context.bodies, other)) {
        collide_at(context, key, time, sink_share, together_);
      }
    }
  };
  together_.clear();
  if (first_of(sides) != second_of(sides)) {
    with_.striker.for_each_shaken(context, first_of(event.key), gather_at);
  }
  std::erase_if(together_, [&](const Contact& contact) {
    const Closing closing = closing_of(contact, bodies.motion(contact.a), bodies.motion(contact.b));
    return !(closing.speed > closing.noise);
  });
  return together_.size() > 1;
}

void ContinuousCollision::charge(std::uint64_t key, std::uint32_t cost) {
  for (const std::uint32_t body : {first_of(key), second_of(key)}) {
    track(body).spent += cost;
  }
}

bool ContinuousCollision::strike(Context& context, const Event& event, std::size_t index) {
  const double time = event.impact.time;
  shaken_.clear();
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const Mechanism* holder = holder_of(context, with_.mechanisms, a);
  const bool one_mechanism = holder != nullptr && holder == holder_of(context, with_.mechanisms, b);
  for (const std::uint32_t end : {a, one_mechanism ? walls_slot : b}) {
    with_.striker.for_each_shaken(context, end,
                                  [&](std::uint32_t body) { shaken_.push_back(body); });
  }
  for (const std::uint32_t body : shaken_) {
    bring_forward(context, body, time);
  }
  for (std::size_t k = 0; request_.before_kicks && k < shaken_.size(); ++k) {
    with_.forces.sample(context, shaken_[k]);
  }
  const double lag = lag_at(context, time);
  if (gather_simultaneous(context, event) &&
      with_.striker.strike_together(context, together_, lag)) {
    for (const Contact& contact : together_) {
      with_.touches.push_back(touch_of(contact, context.bodies.position(contact.a)));
    }
  } else if (with_.striker.strike(context, contacts_, index, lag)) {
    with_.touches.push_back(touch_of(contacts_[index], context.bodies.position(a)));
  } else {
    return false;
  }
  change_courses(context, time);
  return true;
}

/// A lossless body with no room to move would bounce for ever in no time. It is given some: it may
/// sink in a little before each bounce.
bool ContinuousCollision::delay_if_wedged(const Context& context, const Event& event,
                                          double speed) {
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  if (event.delayed || std::max(tracks_[a].chatter, tracks_[b].chatter) < lossless_chatter) {
    return false;
  }
  Event later = event;
  later.delayed = true;
  later.impact.time += sink_share * pair_thickness(context.bodies, a, b) / speed;
  if (later.impact.time <= 0.5 * context.dt) {
    enqueue(context.bodies, later);
  }
  return true;
}

/// From a body that meets something fixed, by no law of contact.
void ContinuousCollision::take_velocity(Context& context, const Event& event, const Motion& taken) {
  Bodies& bodies = context.bodies;
  const std::uint32_t body = first_of(event.key);
  bring_forward(context, body, event.impact.time);
  const double lag = lag_at(context, event.impact.time);
  const Passage passage{bodies.motion(body), bodies.motion(body) - taken};
  const Exchange exchange{body,
                          second_of(event.key),
                          event.impact.shift,
                          bodies.mass[body] * taken.velocity,
                          -bodies.inertia[body] * taken.spin,
                          0};
  book_exchange(context, exchange, passage, {});
  book_lag(context, exchange, lag);
  context.books.book_energy(Account::overlap,
                            exchange.work(true_motion(context, body, passage.mean(), lag), {}));
  bodies.set_motion(body, passage.after);
  context.tell({exchange, Cause::numerical});
  context.conclude(Occasion::last_resort, lag);
  shaken_.assign(1, body);
  change_courses(context, event.impact.time);
}

/// In a narrow corner it would go from line to line without end, and so stops dead.
void ContinuousCollision::stop_at_fence(Context& context, const Event& event) {
  const std::uint32_t body = first_of(event.key);
  const V2 velocity = context.bodies.velocity(body);
  const bool is_cornered = (track(body).spent += settling_cost) > allowance;
  take_velocity(context, event,
                {is_cornered ? velocity : dot(velocity, event.fence_normal) * event.fence_normal});
}

/// The last resort, for a body that would pass through something fixed: it sticks there.
bool ContinuousCollision::halt(Context& context, const Event& event) {
  const Bodies& bodies = context.bodies;
  const std::uint32_t body = first_of(event.key);
  const Motion motion = bodies.motion(body);
  if (bodies.has(second_of(event.key), flag::moves) || motion == Motion{}) {
    return true;
  }
  take_velocity(context, event, motion);
  contacts_.front().impulse = bodies.mass[body] * motion.velocity;
  with_.touches.push_back(touch_of(contacts_.front(), bodies.position(body)));
  return true;
}

/// A thin body that is squeezed out from between heavy ones is settled a hundred times. There is no
/// such patience with a lossless one, which has had its many impacts, or a stout one in a crowd.
std::uint32_t ContinuousCollision::cost_of_settling(std::uint32_t spent, bool patient) const {
  const auto size = static_cast<std::uint32_t>(std::max<std::size_t>(cluster_.size(), 1));
  if (patient) {
    return member_cost * size;
  }
  return spent >= allowance ? overdraft / 4 : size < 4 ? lossy_cost * size * size : settling_cost;
}

/// False if it changed nothing, so that the pair must be looked at again.
bool ContinuousCollision::meet(Context& context, const Event& event) {
  const Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const double time = event.impact.time;
  const std::uint32_t spent = std::max(track(a).spent, bodies.is_dynamic(b) ? track(b).spent : 0);
  if (spent >= allowance + overdraft) {
    return contacts_.empty() || halt(context, event);
  }
  if (contacts_.empty()) {
    return false;
  }
  std::size_t fastest = 0;
  const auto closing = [&](std::size_t k) {
    return closing_of(contacts_[k], bodies.motion(a), bodies.motion(b)).speed;
  };
  for (std::size_t k = 1; k < contacts_.size() && contacts_[k].key() == event.key; ++k) {
    fastest = closing(k) > closing(fastest) ? k : fastest;
  }
  Contact& contact = contacts_[fastest];
  const bool lossless = contact.surface.lossless();
  const double speed = closing(fastest);
  const bool plain =
      !bodies.has(a, flag::polygon) && !bodies.has(b, flag::polygon) && b != tiles_slot;
  bool rattles = true;
  const bool jointed = is_jointed(context.scene, a, b);
  std::uint32_t chatter = 0;
  for (const auto& [body, partner] : {std::pair{a, b}, std::pair{b, a}}) {
    if (bodies.is_dynamic(body)) {
      Track& own = track(body);
      const double flight = (time - own.time) * speed;
      own.chatter += flight < (lossless ? touch_share : sink_share) * contact.thickness ? 1 : 0;
      chatter = std::max(chatter, own.chatter);
      rattles = rattles && (own.partners[0] == partner || own.partners[1] == partner);
      own.partners = {partner, own.partners[own.partners[0] == partner ? 1 : 0]};
    }
  }
  if (lossless && spent < allowance) {
    if (speed > 0 && delay_if_wedged(context, event, speed)) {
      return true;
    }
    // In a gas, a path of many radii passes many bodies, each of which must be searched.
    const double radii = rattles || !bodies.is_dynamic(b)
                             ? 0
                             : context.dt * speed / (bodies.radius[a] + bodies.radius[b]);
    charge(
        event.key,
        std::max(jointed ? jointed_cost
                         : (rattles ? rattle_cost : lossless_cost) * (plain ? 1 : polygon_factor),
                 static_cast<std::uint32_t>(radii > 0 ? std::min(radii, 2048.0) : 0)));
    return strike(context, event, fastest);
  }
  const bool collapses = spent >= allowance || chatter > impacts_to_collapse(contact.surface);
  if (!collapses && contact.surface.restitution > 0 &&
      impact_speed(context, contact, lag_at(context, time)) > 0 &&
      strike(context, event, fastest)) {
    const bool needs_many = rattles && !jointed && contact.surface.restitution > 0.95;
    charge(event.key, needs_many ? lossless_cost : lossy_cost);
    return true;
  }
  if (!collapses && !plain && contact.surface.restitution > 0 &&
      gather_near_bounce(context, event) && strike(context, event, 0)) {
    charge(event.key, lossy_cost);
    return true;
  }
  const bool changed =
      settle(context, event.key, time, collapses ? Firmness::last_resort : Firmness::usual);
  const bool has_other_means =
      bodies.is(a, status::crowded) && stoutness(bodies, a, b) > crowd_sink_share;
  charge(event.key, cost_of_settling(spent, !lossless && !has_other_means));
  return changed;
}

void ContinuousCollision::note_sensing(const Context& context, const Event& event) {
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const double time = event.impact.time;
  const Encounter pair{a,
                       b,
                       frame_at(context.bodies, a, time),
                       frame_at(context.bodies, b, time),
                       event.impact.shift,
                       event.sensor_a,
                       event.sensor_b};
  contacts_.clear();
  search_.narrow().collide(context.scene, pair, ImpactSearch::margin_share, contacts_);
  for (const Contact& contact : contacts_) {
    with_.touches.push_back(touch_of(contact, pair.frame_a.origin));
  }
}

void ContinuousCollision::handle(Context& context, const Event& event) {
  if (event.sensor_a != 0 || event.sensor_b != 0) {
    note_sensing(context, event);
    return;
  }
  if (event.fence_normal != V2{}) {
    stop_at_fence(context, event);
    return;
  }
  const Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(event.key);
  const std::uint32_t b = second_of(event.key);
  const double time = event.impact.time;
  gather_face(context, event);
  if (!contacts_.empty()) {
    with_.touches.push_back(touch_of(contacts_.front(), sweep_of(bodies, a, time).position));
  }
  if (bodies.either_is_sensor(a, b)) {
    return;
  }
  if (request_.before_kicks) {
    with_.forces.sample(context, a);
    with_.forces.sample(context, b);
  }
  // The paths may approach while, with the forces and the joints counted in, the bodies do not; or
  // the search gave up here. Either way, look again a little later.
  if (!meet(context, event)) {
    const double stride = sink_share * pair_thickness(bodies, a, b) / relative_speed(bodies, a, b);
    charge(event.key, lossy_cost);
    predict(context, event.key, time + std::min(stride, context.dt / 16));
  }
}

}  // namespace invar2d::detail
