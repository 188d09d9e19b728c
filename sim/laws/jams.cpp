#include "laws/jams.hpp"

namespace invar2d::detail::laws {
namespace {

/// Enough to stop all their bodies; endless if nothing drives them.
double stopping_impulse(const Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  if (std::ranges::none_of(impulses, [&](const Impulse& each) {
        return each.cause == Cause::contact && bodies.has(each.exchange.b, flag::kinematic);
      })) {
    return endless;
  }
  double mass = 0;
  double speed = 0;
  bool is_driven = false;
  for (const Impulse& impulse : impulses) {
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      const Track& track = *inquiry.replay.find(body);
      const Motion gain = inquiry.replay.half_gain(track);
      mass = std::max(mass, bodies.mass[body]);
      speed = std::max(speed, size_of(track.before.velocity) + 2 * size_of(gain.velocity) +
                                  std::abs(track.before.spin) * bodies.radius[body]);
      is_driven = is_driven || (!track.is_dynamic() && track.before != Motion{});
    }
  }
  return is_driven ? static_cast<double>(impulses.size()) * mass * speed : endless;
}

}  // namespace

bool note_jam(Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  const double enough = inquiry.has_kinematic ? stopping_impulse(inquiry, impulses) : endless;
  if (enough == endless) {
    return false;
  }
  const auto bears = [&](const Impulse& impulse, double times) {
    return impulse.cause == Cause::contact && size_of(impulse.exchange.impulse) > times * enough;
  };
  // Friction can lock a wedge with far less than a squeeze between two faces takes.
  constexpr double locking = 1;
  constexpr double squeezing = 10;
  const std::size_t earlier = inquiry.crushing.size();
  for (const Impulse& impulse : impulses) {
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      if (bodies.is(body, status::crushed) ||
          (bodies.has(body, flag::crushable) && bodies.is_dynamic(body) &&
           bears(impulse, locking))) {
        inquiry.crushing.push_back(body);
      }
    }
  }
  const bool crushes = inquiry.crushing.size() > earlier;
  for (const Impulse& impulse : impulses) {
    if (!crushes && bears(impulse, squeezing)) {
      inquiry.squeezed.push_back(pair_key(impulse.exchange.a, impulse.exchange.b));
    }
  }
  return crushes;
}

}  // namespace invar2d::detail::laws
