#include <algorithm>

#include "collide/fences.hpp"
#include "collide/surfaces.hpp"
#include "collide/warm_starts.hpp"
#include "continuous/continuous_collision.hpp"
#include "integrate/integrate.hpp"

// Which pairs are swept.

namespace invar2d::detail {
namespace {

/// Of `crowd_reach`. Discs slip through a pile and through each other, and are cheap to sweep.
constexpr double share_for_discs = 0.25;

/// Whether their speculative contacts reach as far as they go in a substep.
[[gnu::always_inline]] inline bool keep_together(const Context& context, std::uint32_t a,
                                                 std::uint32_t b) {
  const Bodies& bodies = context.bodies;
  const double share =
      ((bodies.flags[a] | bodies.flags[b]) & flag::polygon) != 0 ? 1 : share_for_discs;
  return !(context.dt * relative_speed(bodies, a, b) > share * crowd_travel(bodies, a, b));
}

/// The quick answer for most pairs of a throng: they need no second look.
[[gnu::always_inline]] inline bool keep_to_throng(const Context& context, std::uint32_t a,
                                                  std::uint32_t b) {
  const Bodies& bodies = context.bodies;
  return bodies.both_are(a, b, status::thronged) && context.scene.census.elastic == 0 &&
         !bodies.either_is_sensor(a, b) && !bodies.either_uses(a, b, feature::sensor_parts) &&
         keep_together(context, a, b);
}

}  // namespace

void list_calm_bodies(const Context& context, std::vector<std::uint32_t>& calm) {
  const Bodies& bodies = context.bodies;
  const double speed_per_thickness = 0.499 * crowd_reach / context.dt;
  calm.resize(context.scene.census.elastic == 0 && context.scene.census.crowded > 0 ? bodies.count
                                                                                    : 0);
  std::size_t count = 0;
  for (std::uint32_t body = first_body_slot; body < calm.size(); ++body) {
    const V2 velocity = bodies.velocity(body);
    const double share = bodies.has(body, flag::polygon) ? 1 : share_for_discs;
    const double room = share * speed_per_thickness * bodies.thickness[body] -
                        std::abs(bodies.spin[body]) * bodies.lever[body];
    calm[count] = body;
    count += bodies.is(body, status::thronged) && bodies.is_dynamic(body) &&
                     !bodies.has(body, flag::sensor) && !bodies.uses(body, feature::sensor_parts) &&
                     dot(velocity, velocity) < room * std::abs(room)
                 ? 1
                 : 0;
  }
  calm.resize(count);
}

/// Whether their bounding circles do, for the rest of the drift. Errs toward no.
[[gnu::always_inline]] inline bool ContinuousCollision::pass_apart(const Context& context,
                                                                   std::uint32_t a, std::uint32_t b,
                                                                   double time) const {
  const Bodies& bodies = context.bodies;
  if (b < first_body_slot || context.scene.setup.wraps) {
    return false;
  }
  const auto place = [&](std::uint32_t body) {
    return time == 0 ? bodies.position(body)
                     : bodies.position(body) + (time - tracks_[body].time) * bodies.velocity(body);
  };
  const V2 offset = place(b) - place(a);
  const V2 way = (0.5 * context.dt - time) * (bodies.velocity(b) - bodies.velocity(a));
  const double closing = std::max(-dot(offset, way), 0.0);
  const V2 nearest = offset + (closing < dot(way, way) ? closing / dot(way, way) : 1) * way;
  const double reach = 1.001 * (bodies.radius[a] + bodies.radius[b]) + 1e-12 * terms_of(offset);
  return dot(way, way) < 0x1p600 && dot(nearest, nearest) > reach * reach;
}

bool ContinuousCollision::is_plainly_clear(const Context& context, std::uint32_t a, std::uint32_t b,
                                           double time) const {
  return (keep_to_throng(context, a, b) && !tracks_[a].surprised && !tracks_[b].surprised) ||
         pass_apart(context, a, b, time);
}

bool ContinuousCollision::is_fast(const Context& context, std::uint32_t a, std::uint32_t b) const {
  const Bodies& bodies = context.bodies;
  const auto outruns = [&](std::uint32_t body, std::uint32_t partner) {
    const double partner_thickness =
        partner == walls_slot ? bodies.thickness[body] : bodies.thickness[partner];
    return bodies.has(body, flag::moves) &&
           (tracks_[body].driven || std::max(tracks_[body].travel, travel_of(context, body)) >
                                        fast_travel(bodies.thickness[body], partner_thickness));
  };
  if (context.scene.census.unsinkable > 0 && (bodies.is_unsinkable(a) || bodies.is_unsinkable(b)) &&
      context.dt * relative_speed(bodies, a, b) > sink_share * pair_thickness(bodies, a, b)) {
    return true;
  }
  // A body that was hit may already lie deep in a wall, so it gets no further grace there.
  return (tracks_[a].version > 0 && !bodies.is_dynamic(b)) || outruns(a, b) || outruns(b, a);
}

/// A throng may press its stout bodies deep into a fence, and sweeping each would take endless
/// impacts. Their speculative contacts stop them, and only their middles are swept.
bool ContinuousCollision::is_fenced(const Context& context, std::uint32_t a,
                                    std::uint32_t b) const {
  constexpr double stout = 0.45;
  const Bodies& bodies = context.bodies;
  return bodies.is(a, status::thronged) && is_fence(context.scene, b) &&
         stoutness(bodies, a, b) > stout && !bodies.has(a, flag::sensor) &&
         !is_jointed(context.scene, a, b) && !is_lossless(context.scene, a, b) &&
         (travel_of(context, a) < crowd_travel(bodies, a, b) ||
          !warm_starts_of(request_.warm_starts, pair_key(a, b)).empty());
}

/// A lossless pair that is not fast bounces as well from where the middle of the substep finds it.
/// A lossy one would stay there. Within a crowd, speculative contacts see to all but the
/// pairs that a blow has set on their way since.
bool ContinuousCollision::needs_sweep(const Context& context, std::uint32_t a,
                                      std::uint32_t b) const {
  const Bodies& bodies = context.bodies;
  if (context.scene.census.lossy == 0 || bodies.either_is_sensor(a, b) ||
      is_lossless(context.scene, a, b)) {
    return is_fast(context, a, b);
  }
  const double travel = context.dt * relative_speed(bodies, a, b);
  if (!(travel > sink_share * pair_thickness(bodies, a, b))) {
    return false;
  }
  if (!bodies.is(a, status::crowded)) {
    return true;
  }
  if (!bodies.is_dynamic(b)) {
    const auto is_braked = [&] {
      return bodies.is(a, status::thronged) && b >= first_body_slot &&
             !bodies.uses(b, feature::lines | feature::one_way) &&
             travel < crowd_travel(bodies, a, b) &&
             !warm_starts_of(request_.warm_starts, pair_key(a, b)).empty();
    };
    return (is_fast(context, a, b) && !is_braked()) || is_fenced(context, a, b);
  }
  if (bodies.both_are(a, b, status::thronged)) {
    return tracks_[a].surprised || tracks_[b].surprised
               ? travel > crowd_sink_share * pair_thickness(bodies, a, b)
               : !keep_together(context, a, b);
  }
  return !bodies.is(b, status::crowded) ||
         travel >
             std::min(crowd_sink_share, stoutness(bodies, a, b)) * pair_thickness(bodies, a, b);
}

}  // namespace invar2d::detail
