#include "continuous/continuous_collision.hpp"

#include <algorithm>
#include <tuple>

#include "collide/contact_finder.hpp"
#include "collide/fences.hpp"
#include "collide/regions.hpp"
#include "collide/surfaces.hpp"

// When the pairs that are swept meet. sweep_choice.cpp has which are, and impact_events.cpp what
// happens then.

namespace invar2d::detail {
namespace {

/// For a heap of events whose top is the first.
auto comes_later(const Bodies& bodies) {
  return [&bodies](const auto& p, const auto& q) {
    if (p.impact.time != q.impact.time) {
      return p.impact.time > q.impact.time;
    }
    return p.key != q.key
               ? is_older_pair(bodies, q.key, p.key)
               : std::tie(p.version_a, p.version_b, p.delayed, p.sensor_a, p.sensor_b) >
                     std::tie(q.version_a, q.version_b, q.delayed, q.sensor_a, q.sensor_b);
  };
}

}  // namespace

ContinuousCollision::Track& ContinuousCollision::track(std::uint32_t body) {
  if (!tracks_[body].listed) {
    tracked_.push_back(body);
    tracks_[body].listed = true;
  }
  return tracks_[body];
}

double ContinuousCollision::lag_at(const Context& context, double time) const {
  return request_.before_kicks ? time : time - 0.5 * context.dt;
}

Sweep ContinuousCollision::sweep_of(const Bodies& bodies, std::uint32_t body, double time) const {
  const Motion motion = bodies.motion(body);
  const double since = time - tracks_[body].time;
  return {body, bodies.position(body) + since * motion.velocity,
          bodies.angle[body] + since * motion.spin, motion};
}

Frame ContinuousCollision::frame_at(const Bodies& bodies, std::uint32_t body, double time) const {
  const Sweep now = sweep_of(bodies, body, time);
  return {now.position, bodies.has(body, flag::polygon) ? rotation_of(now.angle) : Rotation{}};
}

/// Fills `near_` with at least what the body may have a contact with at that time, oldest first.
/// With `leaves_crowd`, it may leave out the loose bodies of a crowd that are in no cluster.
void ContinuousCollision::find_near(Context& context, std::uint32_t body, double time,
                                    bool leaves_crowd) {
  const Bodies& bodies = context.bodies;
  const V2 place = sweep_of(bodies, body, time).position;
  const Region bounds = grown({place, place}, (1 + speculative_share) * bodies.radius[body]);
  context.counters.pair_checks += with_.neighbours.gather(bounds, near_);
  if (leaves_crowd) {
    std::erase_if(near_, [&](std::uint32_t other) {
      return bodies.is(other, status::crowded) && bodies.is_dynamic(other) &&
             tracks_[other].place == 0 && !context.scene.joint_graph.holds(other);
    });
  }
  add_surroundings_near(context.scene.setup, bounds, near_);
  std::sort(near_.begin(), near_.end(),
            [&](std::uint32_t p, std::uint32_t q) { return bodies.is_older(p, q); });
  near_.erase(std::unique(near_.begin(), near_.end()), near_.end());
}

/// Appends the pair's contacts at that time, across a gap of up to that share of its thickness.
void ContinuousCollision::collide_at(Context& context, std::uint64_t key, double time,
                                     double margin, std::vector<Contact>& contacts) {
  const Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  Encounter pair{a, b, frame_at(bodies, a, time), frame_at(bodies, b, time), {}};
  for_each_near_image(context.scene, pair, margin * bodies.thickness[a], [&] {
    ++context.counters.narrow_checks;
    search_.narrow().collide(context.scene, pair, margin, contacts);
  });
}

/// A body that another carries round flies along a chord, and comes back at the end of it by
/// itself, at up to ω²·r·h. One that has been settled over and over is carried too.
double ContinuousCollision::chord_approach(const Context& context, std::uint64_t key) const {
  const Bodies& bodies = context.bodies;
  double centrifugal = 0;
  for (const std::uint32_t body : {first_of(key), second_of(key)}) {
    if (bodies.has(body, flag::polygon)) {
      centrifugal += bodies.spin[body] * bodies.spin[body] * bodies.radius[body];
    }
  }
  const std::uint32_t spent =
      std::max(tracks_[first_of(key)].spent,
               bodies.is_dynamic(second_of(key)) ? tracks_[second_of(key)].spent : 0);
  const bool carried =
      centrifugal > 0 &&
      (!warm_starts_of(request_.warm_starts, key).empty() ||
       (spent > allowance / 4 && !is_lossless(context.scene, first_of(key), second_of(key))));
  return carried ? centrifugal * context.dt : 0;
}

/// The time is counted from `time`. An approach that is too slow to sink in far is no impact,
/// and nor is that of a jam, which would be settled without end.
std::optional<TimeOfImpact> ContinuousCollision::next_impact(const Context& context,
                                                             std::uint64_t key, double time) {
  const Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  const double left = 0.5 * context.dt - time;
  const auto faster_than = [&](double speed) {
    return search_.first_impact(context.scene, sweep_of(bodies, a, time), sweep_of(bodies, b, time),
                                left, speed);
  };
  // Nothing pushes a lossless pair apart again, so a driven one may not sink in bit by bit.
  const bool driven = (tracks_[a].driven || tracks_[b].driven) && is_lossless(context.scene, a, b);
  const double thickness = pair_thickness(bodies, a, b);
  const double slow = (driven ? 0.01 * slop_share : sink_share) * thickness / context.dt;
  double of_jam = 0;
  for (const auto& [pair, approach] : jammed_) {
    of_jam = pair == key ? std::max(of_jam, 2 * approach) : of_jam;
  }
  if (of_jam > slow) {
    return faster_than(of_jam);
  }
  const double chord = chord_approach(context, key);
  const double allowed_depth = push_share * thickness;
  const auto impact = faster_than(std::clamp(chord, slow, allowed_depth / context.dt));
  const bool ends_chord = impact && request_.before_kicks && chord * context.dt > allowed_depth &&
                          chord * (left - impact->time) < allowed_depth;
  return ends_chord ? faster_than(chord) : impact;
}

void ContinuousCollision::enqueue(const Bodies& bodies, const Event& event) {
  queue_.push_back(event);
  std::push_heap(queue_.begin(), queue_.end(), comes_later(bodies));
}

void ContinuousCollision::predict_sensing(Context& context, std::uint64_t key, double time) {
  Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  if (a < first_body_slot || (b < first_body_slot && !bodies.is_dynamic(a)) ||
      !is_fast(context, a, b) || !with_.groups.shares_time(bodies, a) ||
      !with_.groups.shares_time(bodies, b)) {
    return;
  }
  for_each_sensing(context.scene, a, b, [&](std::uint16_t sensor_a, std::uint16_t sensor_b) {
    Sweep of_a = sweep_of(bodies, a, time);
    Sweep of_b = sweep_of(bodies, b, time);
    of_a.sensor = sensor_a;
    of_b.sensor = sensor_b;
    ++context.counters.narrow_checks;
    if (auto impact = search_.first_impact(context.scene, of_a, of_b, 0.5 * context.dt - time, 0)) {
      impact->time += time;
      enqueue(bodies,
              {*impact, key, tracks_[a].version, tracks_[b].version, false, sensor_a, sensor_b});
    }
  });
}

void ContinuousCollision::predict(Context& context, std::uint64_t key, double time) {
  Bodies& bodies = context.bodies;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  if (context.scene.census.intricate > 0 && time <= 0.5 * context.dt &&
      may_sense(context.scene, a, b)) {
    predict_sensing(context, key, time);
  }
  if (time > 0.5 * context.dt || !needs_sweep(context, a, b) || !may_touch(context.scene, a, b)) {
    return;
  }
  // A group looks out for strangers that are awake by its claims. By the world's own pass, it has
  // met all that is not dynamic.
  const bool together = with_.groups.shares_time(bodies, a) && with_.groups.shares_time(bodies, b);
  const std::uint8_t stands_still = with_.groups.is_in_group() ? status::asleep : status::idle;
  if (!together &&
      (!bodies.is_dynamic(b) || bodies.is(a, stands_still) == bodies.is(b, stands_still))) {
    return;
  }
  ++context.counters.narrow_checks;
  if (is_fenced(context, a, b)) {
    const double left = 0.5 * context.dt - time;
    if (const auto hit =
            together ? middle_meets_fence(context.scene, a, sweep_of(bodies, a, time).position,
                                          left * bodies.velocity(a), b)
                     : std::nullopt) {
      enqueue(bodies, {.impact = {time + hit->share * left},
                       .key = key,
                       .version_a = tracks_[a].version,
                       .version_b = tracks_[b].version,
                       .fence_normal = hit->normal});
    }
    return;
  }
  auto impact = next_impact(context, key, time);
  if (impact && together) {
    impact->time += time;
    enqueue(bodies, {*impact, key, tracks_[a].version, tracks_[b].version});
  } else if (impact) {
    with_.groups.note_breach(context, key);
  }
}

void ContinuousCollision::predict_all(Context& context, std::uint32_t body, double time) {
  const Bodies& bodies = context.bodies;
  if (!std::isfinite(travel_of(context, body) + terms_of(bodies.position(body)))) {
    return;
  }
  const Region path = path_bounds(bodies.position(body), with_.destinations.position(body),
                                  (1 + slop_share) * bodies.radius[body]);
  context.counters.pair_checks += with_.neighbours.gather(path, near_);
  std::erase_if(near_, [&](std::uint32_t other) {
    return other == body || is_plainly_clear(context, body, other, time);
  });
  sort_uniquely(near_);
  if (bodies.is_dynamic(body)) {
    add_surroundings_near(context.scene.setup, path, near_);
  }
  for (const std::uint32_t other : near_) {
    predict(context, ordered_key(bodies, body, other), time);
  }
}

void ContinuousCollision::bring_forward(Context& context, std::uint32_t body, double time) {
  Bodies& bodies = context.bodies;
  if (context.scene.census.asleep > 0) {
    with_.sleep.disturb_in_flight(body);
  }
  Track& own = track(body);
  const Sweep now = sweep_of(bodies, body, time);
  if (own.foreseen == 0 && bodies.is(body, status::thronged)) {
    foreseen_.push_back(now.motion);
    own.foreseen = static_cast<std::uint32_t>(foreseen_.size());
  }
  bodies.set_position(body, now.position);
  bodies.angle[body] = now.angle;
  own.time = time;
  own.travel = std::max(own.travel, travel_of(context, body));
}

/// Of a body of a throng, since its impacts were foreseen: by how much more a point at that arm
/// goes in a substep.
double ContinuousCollision::change_of_travel(const Context& context, std::uint32_t body,
                                             double arm) const {
  const Motion change = context.bodies.motion(body) - foreseen_[tracks_[body].foreseen - 1];
  return context.dt * (terms_of(change.velocity) + std::abs(change.spin) * arm);
}

/// A blade or a drum in a throng is near thousands of bodies, and hardly feels one. Until their
/// blows add up to the slop, the impacts that were foreseen for it stand.
bool ContinuousCollision::keeps_course(const Context& context, std::uint32_t body) const {
  constexpr double size_ratio = 8;
  const Bodies& bodies = context.bodies;
  if (tracks_[body].foreseen == 0) {
    return false;
  }
  const double strayed = 0.5 * change_of_travel(context, body, bodies.radius[body]);
  const auto is_slight = [&](std::uint32_t other) {
    return other == body || (size_ratio * bodies.radius[other] < bodies.radius[body] &&
                             strayed < slop_share * bodies.thickness[other]);
  };
  return shaken_.size() > 1 && std::ranges::all_of(shaken_, is_slight);
}

void ContinuousCollision::change_courses(Context& context, double time) {
  const Bodies& bodies = context.bodies;
  const bool surprises = std::ranges::any_of(shaken_, [&](std::uint32_t body) {
    return tracks_[body].surprised || !bodies.is(body, status::thronged);
  });
  for (const std::uint32_t body : shaken_) {
    if (!keeps_course(context, body)) {
      Track& own = tracks_[body];
      own.surprised = own.surprised || (surprises && own.foreseen != 0 &&
                                        change_of_travel(context, body, bodies.lever[body]) >
                                            crowd_sink_share * bodies.thickness[body]);
      ++own.version;
      own.foreseen = 0;
    }
    const Sweep end = sweep_of(bodies, body, 0.5 * context.dt);
    with_.destinations.x[body] = end.position.x;
    with_.destinations.y[body] = end.position.y;
    with_.destinations.angle[body] = end.angle;
    if (with_.groups.is_in_group()) {
      with_.groups.cover(context, body, bodies.position(body), end.position);
    } else {
      with_.neighbours.follow(bodies, body, bodies.position(body), end.position);
    }
  }
  for (const std::uint32_t body : shaken_) {
    if (tracks_[body].foreseen == 0) {
      predict_all(context, body, time);
    }
  }
}

void ContinuousCollision::resolve(Context& context, const Request& request) {
  Bodies& bodies = context.bodies;
  // Here and not at the end, which a drift that throws does not reach.
  for (const std::uint32_t body : tracked_) {
    tracks_[body] = {};
  }
  tracked_.clear();
  foreseen_.clear();
  queue_.clear();
  jammed_.clear();
  tracks_.resize(std::max<std::size_t>(tracks_.size(), bodies.count));
  request_ = request;
  // A motion that is set in each step would undo each bounce, and keep the depth before it.
  for (const std::uint32_t body : request.jolted) {
    track(body).driven = true;
  }
  for (const std::uint32_t body : request.jolted) {
    if (with_.groups.shares_time(bodies, body)) {
      predict_all(context, body, 0);
    }
  }
  for (const std::uint32_t body : request.bodies) {
    predict_all(context, body, 0);
  }
  for (const std::uint64_t key : request.pairs) {
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    if (!is_plainly_clear(context, a, b, 0)) {
      predict(context, key, 0);
    }
  }
  for (const std::uint32_t body : request.jolted) {
    if (request.before_kicks && context.scene.census.lossy > 0 && tracks_[body].version == 0 &&
        with_.groups.shares_time(bodies, body)) {
      settle(context, pair_key(body, body), 0, Firmness::jolt);
    }
  }
  const auto later = comes_later(bodies);
  while (!queue_.empty()) {
    const Event event = queue_.front();
    // Both ends of a pair may have foreseen the same impact.
    while (!queue_.empty() && !later(queue_.front(), event)) {
      std::pop_heap(queue_.begin(), queue_.end(), later);
      queue_.pop_back();
    }
    if (tracks_[first_of(event.key)].version == event.version_a &&
        tracks_[second_of(event.key)].version == event.version_b) {
      handle(context, event);
    }
  }
}

void ContinuousCollision::drop_ghosts(const Context& context, std::vector<Contact>& contacts) {
  const Bodies& bodies = context.bodies;
  const auto from_here = [&](std::uint32_t body) {
    return Sweep{body, bodies.position(body), bodies.angle[body], bodies.motion(body)};
  };
  std::erase_if(contacts, [&](const Contact& contact) {
    prefetch_ahead(contact, 1);
    return bodies.is(contact.a, status::crowded) != bodies.is(contact.b, status::crowded) &&
           contact.crowded && -contact.depth() > speculative_share * contact.thickness &&
           bodies.is_dynamic(contact.b) &&
           !search_.first_impact(context.scene, from_here(contact.a), from_here(contact.b),
                                 context.dt, 0);
  });
}

}  // namespace invar2d::detail
