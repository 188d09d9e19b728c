#include "world/character_push.hpp"

#include <algorithm>

#include "collide/surfaces.hpp"
#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "world/query_scene.hpp"

namespace invar2d::detail {
namespace {

/// The sine of the angle under which a body only brushes a surface.
constexpr double brushing = 0.02;
/// Two frictions at a right angle lock a body once their product is 1. This leaves room for a tilt.
constexpr double locking = 0.85;

/// A dynamic body that is tried along a way. It sees neither the character nor what it has passed.
class TrialBody {
 public:
  TrialBody(const Walker& walker, BodyId body)
      : walker_(walker), body_(body), passed_{walker.body(), body} {
    const BodyState state = walker.world().state(body);
    probe_ = shape_probe(walker.world().shape(body), {state.position, state.angle}, state.position);
    // At rest it lies a little way in its support, whose seams must not stop it.
    probe_.slack += 5 * slop_share * walker.scene().bodies.thickness[body.index];
  }

  std::optional<CastHit> sweep(V2 motion) {
    probe_.motion = motion;
    const QueryFilter filter{.accepts = [&](BodyId other) {
      return std::find(passed_.begin(), passed_.end(), other) == passed_.end() &&
             !is_exempt(walker_.scene(), body_.index, other.index);
    }};
    return first_hit(walker_.world(), probe_, filter, StartInside::leaves);
  }
  void move(V2 way) { probe_.frame.origin += way; }
  void pass(BodyId other) { passed_.push_back(other); }

 private:
  const Walker& walker_;
  BodyId body_;
  std::vector<BodyId> passed_;
  Probe probe_;
};

void keep_shorter_lead(std::vector<PushedBody>& bodies, const PushedBody& found) {
  const auto known = std::ranges::find(bodies, found.body, &PushedBody::body);
  if (known == bodies.end()) {
    bodies.push_back(found);
  } else {
    known->lead = std::min(known->lead, found.lead);
  }
}

void cut_room(PushedRow& row, double room, bool may_yield) {
  if (room < row.room) {
    row.room = room;
    row.may_yield = may_yield;
  }
}

/// Takes one body as far as the row's room, or cuts that to where it is stopped.
void try_pushing(const Walker& walker, PushedBody pushed, PushedRow& row) {
  constexpr int most_hits = 64;
  TrialBody trial(walker, pushed.body);
  V2 heading = row.direction;
  double reached = pushed.lead;
  double head_on = 0;
  for (int hits = 0; hits < most_hits && reached < row.room; ++hits) {
    const auto hit = trial.sweep((row.room - reached) * heading);
    if (!hit) {
      return;
    }
    const double way = hit->fraction * (row.room - reached);
    trial.move(way * heading);
    reached += way;
    const V2 normal = plain(hit->normal);
    head_on = -dot(normal, row.direction);
    const bool is_loose = walker.scene().bodies.is_dynamic(hit->body.index);
    if (is_loose && head_on < brushing) {
      trial.pass(hit->body);
    } else if (std::abs(head_on) < brushing) {
      const V2 aside = perp(row.direction);
      heading = row.direction + head_on / dot(normal, aside) * aside;
    } else if (is_loose && head_on > squarely) {
      keep_shorter_lead(row.bodies, {hit->body, reached});
      trial.pass(hit->body);
    } else {
      break;
    }
  }
  cut_room(row, reached, head_on <= squarely);
}

V2 driven_through(const Walker& walker, BodyId body, V2 direction, int most_bodies) {
  constexpr int most_hits = 8;
  const Scene& scene = walker.scene();
  const V2 back = -walker.thickness() * direction;
  TrialBody trial(walker, body);
  V2 farthest;
  // A lift may come up through the floor, so what is nearer does not hide it.
  for (int hits = 0; hits < most_hits && most_bodies > 0; ++hits) {
    const auto hit = trial.sweep(back);
    if (!hit) {
      break;
    }
    trial.pass(hit->body);
    const std::uint32_t behind = hit->body.index;
    const V2 normal = plain(hit->normal);
    const V2 drive = !scene.bodies.is_dynamic(behind)
                         ? scene.setup.def.dt * velocity_at(scene, behind, plain(hit->point))
                     : hits == 0 ? driven_through(walker, hit->body, direction, most_bodies - 1)
                                 : V2{};
    // The solver looks half a step farther ahead.
    const double way =
        std::min(dot(drive, normal), dot(1.5 * drive + hit->fraction * back, normal));
    farthest = way > length(farthest) ? way * normal : farthest;
  }
  return farthest;
}

}  // namespace

// In the order of their leads, so that each body is tried once, for the longest way that it goes.
PushedRow whole_row(const Walker& walker, const PushedRow& met, const SlideOptions& options) {
  constexpr std::size_t most_bodies = 1000;
  const Scene& scene = walker.scene();
  PushedRow row{met.direction, met.room};
  for (const PushedBody& each : met.bodies) {
    keep_shorter_lead(row.bodies, each);
  }
  double mass = 0;
  std::size_t tried = 0;
  for (; tried < row.bodies.size(); ++tried) {
    const auto next = row.bodies.begin() + static_cast<std::ptrdiff_t>(tried);
    std::iter_swap(next, std::ranges::min_element(next, row.bodies.end(), {}, &PushedBody::lead));
    const PushedBody pushed = *next;
    mass += scene.bodies.mass[pushed.body.index];
    if (pushed.lead > row.room + walker.slack()) {
      break;
    }
    // Where joints let a body go cannot be told from its outline.
    if (mass > options.max_push_mass || scene.joint_graph.holds(pushed.body.index) ||
        tried == most_bodies) {
      cut_room(row, pushed.lead, mass <= options.max_push_mass);
      break;
    }
    try_pushing(walker, pushed, row);
  }
  row.bodies.resize(tried);
  return row;
}

bool slides_freely(const Walker& walker, const PushedRow& row) {
  const Scene& scene = walker.scene();
  const V2 aside = 4 * speculative_share * perp(row.direction);
  const bool needs_ground = std::abs(cross(row.direction, scene.setup.gravity)) > 0;
  return std::ranges::all_of(row.bodies, [&](const PushedBody& each) {
    const V2 reach = scene.bodies.thickness[each.body.index] * aside;
    TrialBody trial(walker, each.body);
    const auto left = trial.sweep(reach);
    const auto right = trial.sweep(-reach);
    const Surface with_pusher = usual_surface(scene, each.body.index, walker.body().index);
    if ((left && right) || with_pusher.restitution > 0.5) {
      return false;
    }
    const auto& ground = left ? left : right;
    return ground ? with_pusher.friction *
                            usual_surface(scene, each.body.index, ground->body.index).friction <
                        locking
                  : !needs_ground;
  });
}

V2 driven_from_behind(const Walker& walker, BodyId body, V2 direction) {
  constexpr int most_bodies = 16;
  return driven_through(walker, body, direction, most_bodies);
}

}  // namespace invar2d::detail
