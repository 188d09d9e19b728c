#include "laws/screen.hpp"

#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {
namespace {

/// The straight way of a point, and how far from it the true one can be.
struct Lane {
  V2 from;
  V2 to;
  double margin = 0;
};

/// Whether no point within `room` of the stretch from p to q is in the solid. A stretch that
/// passes close by is halved a few times.
bool stays_clear(const Solid& solid, V2 p, V2 q, double room, int halvings = 3) {
  const V2 middle = 0.5 * (p + q);
  const double needed = room + 0.5 * length(q - p);
  const double distance = solid.nearest(middle, 1.01 * needed).distance;
  return distance > needed ||
         (distance > room && halvings > 0 && stays_clear(solid, p, middle, room, halvings - 1) &&
          stays_clear(solid, middle, q, room, halvings - 1));
}

const std::array<Rotation, 2>& turns_of(Screen::Mover& mover) {
  const Course& course = mover.course;
  if (!std::exchange(mover.has_turns, true) && (course.angle != 0 || course.turn != 0)) {
    mover.turns = rotations_of(course.angle, course.angle + course.turn);
  }
  return mover.turns;
}

}  // namespace

/// One body's motion in the frame of another.
struct Screen::Passing {
  Passing(Mover& passer, Mover& passed, V2 offset)
      : own(passer),
        other(passed),
        start(offset),
        way(own.course.way - other.course.way),
        turn(std::abs(own.course.turn - other.course.turn)) {
    const Course& frame = other.course;
    stray = own.course.stray + frame.stray + blur_of(size_of(own.course.start) + own.radius);
    if (frame.turn != 0 || frame.sway != 0) {
      // A curve leaves its chord by at most an eighth of its second derivative.
      const double farthest = length(start) + length(way) + stray;
      stray += frame.sway * farthest +
               std::abs(frame.turn) * (std::abs(frame.turn) * farthest + 2 * length(way)) / 8;
    }
  }

  [[nodiscard]] Lane of_centre() const {
    const auto& [first, last] = turns_of(other);
    return {unrotate(first, start), unrotate(last, start + way), stray};
  }
  [[nodiscard]] Lane of(V2 point) const {
    const auto& [first, last] = turns_of(other);
    const auto& [own_first, own_last] = turns_of(own);
    return {unrotate(first, start + rotate(own_first, point)),
            unrotate(last, start + way + rotate(own_last, point)),
            stray + length(point) * (own.course.sway + other.course.sway + turn * turn / 8)};
  }
  [[nodiscard]] bool takes_a_probe_into(const Solid& solid, std::span<const Probe> probes) const {
    const Box bounds = solid.turns() ? solid.bounds() : Box::around({}, other.radius);
    return std::ranges::any_of(probes, [&](const Probe& probe) {
      const Lane lane = probe.centre == V2{} ? of_centre() : of(probe.centre);
      return Box::between(lane.from, lane.to).grown(lane.margin).meets(bounds) &&
             !stays_clear(solid, lane.from, lane.to, lane.margin);
    });
  }

  Mover& own;
  Mover& other;
  V2 start;  ///< from the other's centroid
  V2 way;
  double turn;
  double stray = 0;
};

void Screen::begin_step() {
  if (16 * movers_.size() > index_.size()) {
    index_.clear();
  } else {
    for (const Mover& each : movers_) {
      index_[each.body] = nobody;
    }
  }
  stream_in(spreads_, movers_.size());
  stream_in(paces_, movers_.size());
  movers_.clear();
  index_.resize(inquiry_.subject.bodies.count, nobody);
}

void Screen::forget(std::uint32_t body) {
  if (body < spreads_.size()) {
    spreads_[body] = {};
  }
}

const Screen::Spread& Screen::spread_of(std::uint32_t body) {
  if (body >= spreads_.size()) {
    spreads_.resize(inquiry_.subject.bodies.count);
  }
  Spread& spread = spreads_[body];
  if (spread.reach < 0) {
    spread = {0, inquiry_.subject.bodies.radius[body]};
    const Solid solid = inquiry_.solid_of(body);
    for (const Probe& probe : solid.probes()) {
      spread.reach = std::max(spread.reach, length(probe.centre));
      spread.least_probe = std::min(spread.least_probe, probe.radius);
    }
    solid.for_each_stick(Box::around({}, endless), [&](V2, V2, double) { ++spread.sticks; });
  }
  return spread;
}

std::uint32_t Screen::add(std::uint32_t body) {
  const Bodies& bodies = inquiry_.subject.bodies;
  index_[body] = static_cast<std::uint32_t>(movers_.size());
  Mover& added = movers_.emplace_back();
  added.body = body;
  if (body >= paces_.size()) {
    paces_.resize(bodies.count);
  }
  Pace& pace = paces_[body] = {};
  if (body < first_body_slot) {
    return index_[body];
  }
  Course& course = added.course;
  if (bodies.has(body, flag::moves)) {
    inquiry_.replay.find_course(body, course);
    pace = {course.way, 2 * course.stray, bodies.thickness[body]};
  } else {
    course = {.start = bodies.position(body), .angle = bodies.angle[body]};
  }
  added.radius = bodies.radius[body];
  if (bodies.has(body, flag::polygon)) {
    added.reach = spread_of(body).reach;
    pace.unrest += (std::abs(course.turn) + 2 * course.sway) * bodies.lever[body];
  } else {
    course.angle = course.turn = course.sway = 0;
  }
  return index_[body];
}

bool Screen::trace_outline(std::uint32_t body, std::size_t most, std::vector<Box>& boxes) {
  boxes.clear();
  if (!inquiry_.subject.bodies.has(body, flag::polygon) || spread_of(body).sticks > most) {
    return false;
  }
  Mover& own = mover(body);
  const Course& course = own.course;
  const Frame first{course.start, turns_of(own)[0]};
  const Frame last{course.start + course.way, turns_of(own)[1]};
  const double margin = course.stray + own.radius * (course.sway + course.turn * course.turn / 8);
  inquiry_.solid_of(body).for_each_stick(Box::around({}, endless), [&](V2 p, V2 q, double skin) {
    Box box = Box::between(to_world(first, p), to_world(first, q));
    box.add(Box::between(to_world(last, p), to_world(last, q)));
    boxes.push_back(box.grown(skin + margin));
  });
  return true;
}

bool Screen::suspects(std::uint32_t a, std::uint32_t b, double slow) {
  mover(a);
  Mover& of_b = mover(b);
  Mover& of_a = mover(a);
  const V2 way = of_a.course.way - of_b.course.way;
  const double stray = of_a.course.stray + of_b.course.stray;
  const Subject& subject = inquiry_.subject;
  V2 offset = of_a.course.start - of_b.course.start;
  if (std::min(a, b) >= first_body_slot) {
    const double reach = stray + std::max(of_a.reach + of_b.radius, of_b.reach + of_a.radius);
    if (subject.wraps()) {
      if (!(2 * (reach + length(way)) < std::min(subject.size().x, subject.size().y))) {
        return true;  // more than one image is near
      }
      offset = subject.short_way(offset);
    }
    if (const V2 nearest = foot_on(offset, offset + way, {});
        dot(nearest, nearest) > 1.01 * reach * reach) {
      return false;
    }
  }
  return of_a.radius <= of_b.radius ? suspects_closely(of_a, of_b, offset, slow)
                                    : suspects_closely(of_b, of_a, -offset, slow);
}

bool Screen::suspects_closely(Mover& small, Mover& large, V2 offset, double slow) {
  // The sticks of an outline bring up a pair several times.
  if (slow > 0 && std::exchange(small.screened_with, large.body) == large.body) {
    return false;
  }
  const Passing passing(small, large, offset);
  const Lane centre = passing.of_centre();
  const double swing = (passing.turn + 2 * (small.course.sway + large.course.sway)) *
                       inquiry_.subject.bodies.lever[small.body];
  if (length(centre.to - centre.from) + 2 * centre.margin + swing < slow) {
    return false;
  }
  // A probe has solid all around it, so one that is in the small body brings that near its centre.
  const Solid solid = inquiry_.solid_of(large.body);
  const double room = large.body < first_body_slot
                          ? small.reach
                          : std::max(small.reach, small.radius - spread_of(large.body).least_probe);
  if (stays_clear(solid, centre.from, centre.to, centre.margin + room, 0)) {
    return false;
  }
  if (!inquiry_.subject.joint_graph.empty() &&
      !are_solid(inquiry_.subject, small.body, large.body)) {
    return false;
  }
  const Solid own = inquiry_.solid_of(small.body);
  return passing.takes_a_probe_into(solid, own.probes()) ||
         (large.body >= first_body_slot &&
          Passing(large, small, -offset).takes_a_probe_into(own, solid.probes()));
}

}  // namespace invar2d::detail::laws
