#include "laws/replay.hpp"

#include <algorithm>

#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {

void Replay::clear() {
  index_.resize(subject_.bodies.count);
  shares_.assign(subject_.bodies.count, Share::none);
  tracks_.clear();
  leaders_.clear();
  knots_.clear();
  sleepers_.clear();
  occasion_ = 0;
  enter(Phase::first_drift, 0, subject_.def.dt);
}

void Replay::save_checkpoint() {
  saved_tracks_ = tracks_;
  saved_leaders_ = leaders_;
  saved_knots_ = knots_;
}

void Replay::return_to_checkpoint() {
  clear();
  tracks_ = saved_tracks_;
  leaders_ = saved_leaders_;
  knots_ = saved_knots_;
  for (Track& each : tracks_) {
    each.occasion = 0;
    index_[each.body] = index_of(each);
    shares_[each.body] = Share::tracked;
  }
}

void Replay::enter(Phase phase, double start, double length) {
  phase_ = phase;
  start_ = start;
  length_ = length;
}

void Replay::note_forces_given() { sleepers_ = subject_.bodies.status; }

std::uint32_t Replay::add_track(std::uint32_t body) {
  const Bodies& bodies = subject_.bodies;
  const auto index = static_cast<std::uint32_t>(tracks_.size());
  // A copy is several times as quick as the fill that the compiler makes for so large a struct.
  static const Track blank;
  Track& added = tracks_.emplace_back(blank);
  prefetch_ahead(added);
  index_[body] = index;
  const Share share = std::exchange(shares_[body], Share::tracked);
  added.struck = share != Share::none && share != Share::awaited;
  added.body = body;
  leaders_.push_back(index);
  added.start = witnessed_.moment_of(body);
  added.now = witnessed_.moment_of(body);
  if (!bodies.is_dynamic(body)) {
    return index;
  }
  added.inverse_mass = 1 / bodies.mass[body];
  added.inverse_inertia = bodies.uses(body, feature::fixed_rotation) ? 0 : 1 / bodies.inertia[body];
  if (!sleepers_.empty() && (sleepers_[body] & status::asleep) != 0) {
    return index;
  }
  if (subject_.gravity() != V2{}) {
    added.acceleration.velocity = bodies.gravity_scale[body] * subject_.gravity();
  }
  if (const AppliedForce* applied = find_force(bodies, subject_.forces, body)) {
    added.acceleration.velocity +=
        added.inverse_mass * (applied->lasting.force + applied->next.force);
    added.acceleration.spin =
        added.inverse_inertia * (applied->lasting.torque + applied->next.torque);
  }
  return index;
}

std::uint32_t Replay::island_of(std::uint32_t index) {
  while (leaders_[index] != index) {
    index = leaders_[index] = leaders_[leaders_[index]];
  }
  return index;
}

Rotation Replay::turn_of(const Track& track) const {
  return subject_.bodies.has(track.body, flag::polygon) ? rotation_of(pose_of(track).angle)
                                                        : Rotation{};
}

inline void Replay::add_knot(Track& track) {
  Knot& knot = knots_.emplace_back();
  knot = pose_of(track);
  track.last_knot = static_cast<std::uint32_t>(knots_.size()) - 1;
}

inline Track& Replay::attend(std::uint32_t body) {
  Track& own = track(body);
  if (own.occasion == occasion_) {
    return own;
  }
  own.occasion = occasion_;
  prefetch_ahead(own, offsetof(Track, start));
  const bool is_later = own.time != time_;
  own.before = advance(own, time_);
  if (own.is_dynamic()) {
    const std::uint32_t root = island_of(index_of(own));
    present_ = leaders_[root] = present_ == nobody ? root : present_;
    if (is_later) {
      add_knot(own);
    }
  }
  return own;
}

void Replay::apply(Occasion occasion, double lag, std::span<const Impulse> impulses) {
  ++occasion_;
  present_ = nobody;
  lag_ = phase_ == Phase::middle ? 0.5 * length_ : lag;
  time_ = start_ + (phase_ == Phase::second_drift ? length_ : 0) + lag_;
  bend_ = 0.5 * lag_ * lag_;

  const auto push = [&](std::uint32_t body, V2 impulse, double torque) {
    Track& own = attend(body);
    Motion change{own.inverse_mass * impulse, own.inverse_inertia * torque};
    own.jostling += size_of(change.velocity);
    if (occasion == Occasion::kick) {
      change = 0.5 * change;
      own.kick = own.kick + change;
    }
    own.now.motion = own.now.motion + change;
  };
  for (std::size_t k = 0; k < impulses.size(); ++k) {
    constexpr std::size_t ahead = 6;
    prefetch_ahead(impulses[k]);
    if (k + ahead < impulses.size() && impulses[k + ahead].cause == Cause::load) {
      if (const Track* soon = find(impulses[k + ahead].exchange.b)) {
        prefetch_bytes(soon, offsetof(Track, start));
      }
    }
    const Exchange& exchange = impulses[k].exchange;
    push(exchange.a, -exchange.impulse, exchange.torque_a);
    push(exchange.b, exchange.impulse, exchange.torque_b);
  }
}

void Replay::correct(const Correction& correction) {
  Track& own = attend(correction.body);
  own.now.position += correction.by.velocity;
  own.now.angle += correction.by.spin;
  own.longest_correction = std::max(own.longest_correction, size_of(correction.by.velocity));
  add_knot(own);
}

double Replay::finish_kick(Track& track) {
  const Motion kick = std::exchange(track.kick, {});
  const Motion midway = track.now.motion + 0.5 * kick;
  track.now.motion = track.now.motion + kick;
  return dot(kick.velocity, midway.velocity) / track.inverse_mass +
         kick.spin * midway.spin * subject_.bodies.inertia[track.body];
}

bool Replay::outruns_its_thickness(const Track& track) const {
  const V2 straight = track.now.position - track.start.position;
  if (const double thickness = subject_.bodies.thickness[track.body];
      dot(straight, straight) > thickness * thickness) {
    return true;
  }
  double way = 0;
  double turn = 0;
  V2 position = track.now.position;
  double angle = track.now.angle;
  const auto go_back_to = [&](V2 earlier, double earlier_angle) {
    way += length(std::exchange(position, earlier) - earlier);
    turn += std::abs(std::exchange(angle, earlier_angle) - earlier_angle);
  };
  for (std::uint32_t knot = track.last_knot; knot != nobody; knot = knots_[knot].previous) {
    go_back_to(knots_[knot].position, knots_[knot].angle);
  }
  go_back_to(track.start.position, track.start.angle);
  return way + turn * witnessed_.longest_lever > witnessed_.thinnest &&
         way + turn * subject_.bodies.lever[track.body] > subject_.bodies.thickness[track.body];
}

Knot Replay::free_start(std::uint32_t body) const {
  const Bodies& bodies = subject_.bodies;
  const double dt = subject_.def.dt;
  Motion motion = bodies.motion(body);
  if (!witnessed_.velocity_kept.empty()) {
    motion = {motion.velocity / witnessed_.velocity_kept[body],
              motion.spin / witnessed_.spin_kept[body]};
  }
  const V2 fall = 0.5 * dt * witnessed_.weight[body] * subject_.gravity();
  return {0, bodies.position(body) - dt * (motion.velocity - fall),
          bodies.angle[body] - dt * motion.spin};
}

void Replay::find_course(std::uint32_t body, Course& course) const {
  const V2 end = subject_.bodies.position(body);
  const Track* own = find(body);
  const Knot start =
      own != nullptr ? Knot{0, own->start.position, own->start.angle} : free_start(body);
  const V2 way = (own != nullptr ? own->now.position : end) - start.position;
  const double turn = subject_.bodies.angle[body] - start.angle;
  const double per_step = 1 / subject_.def.dt;
  double stray = 0;
  double sway = 0;
  for (std::uint32_t each = own != nullptr ? own->last_knot : nobody; each != nobody;
       each = knots_[each].previous) {
    const Knot& knot = knots_[each];
    const double share = per_step * knot.time;
    const V2 off = knot.position - start.position - share * way;
    stray = std::max(stray, dot(off, off));
    sway = std::max(sway, std::abs(knot.angle - start.angle - share * turn));
  }
  course.start.x = end.x - way.x;
  course.start.y = end.y - way.y;
  course.way.x = way.x;
  course.way.y = way.y;
  course.stray = std::sqrt(stray);
  course.angle = start.angle;
  course.turn = turn;
  course.sway = sway;
}

void Replay::find_path(std::uint32_t body, std::vector<Knot>& path) const {
  const Bodies& bodies = subject_.bodies;
  const double dt = subject_.def.dt;
  const Knot end{dt, bodies.position(body), bodies.angle[body]};
  path.assign(1, end);
  if (const Track* own = find(body)) {
    const V2 laps = end.position - own->now.position;
    for (std::uint32_t knot = own->last_knot; knot != nobody; knot = knots_[knot].previous) {
      path.push_back({knots_[knot].time, knots_[knot].position + laps, knots_[knot].angle});
    }
    path.push_back({0, own->start.position + laps, own->start.angle});
  } else {
    path.push_back(free_start(body));
  }
  std::reverse(path.begin(), path.end());
}

}  // namespace invar2d::detail::laws
