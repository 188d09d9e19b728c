#include "laws/jams.hpp"

#include "laws/motion_law.hpp"

namespace invar2d::detail::laws {
namespace {

struct Drive {
  std::uint32_t mover = nobody;
  double speed = 0;     ///< of the fastest body before the impulses
  double stopping = 0;  ///< an impulse that is enough to stop them all
};

Drive drive_of(const Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  Drive drive;
  if (std::ranges::none_of(impulses, [&](const Impulse& each) {
        return each.cause == Cause::contact && bodies.has(each.exchange.b, flag::kinematic);
      })) {
    return drive;
  }
  double mass = 0;
  for (const Impulse& impulse : impulses) {
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      const Track& track = *inquiry.replay.find(body);
      const Motion gain = inquiry.replay.half_gain(track);
      mass = std::max(mass, bodies.mass[body]);
      drive.speed =
          std::max(drive.speed, size_of(track.before.velocity) + 2 * size_of(gain.velocity) +
                                    std::abs(track.before.spin) * bodies.radius[body]);
      drive.mover = !track.is_dynamic() && track.before != Motion{} ? body : drive.mover;
    }
  }
  drive.stopping = static_cast<double>(impulses.size()) * mass * drive.speed;
  return drive;
}

/// How fast the points of a contact that overlap still go deeper, after its impulse.
double sinking_speed(const Replay& replay, const Impulse& impulse) {
  const Contact& contact = *impulse.contact;
  const Motion& a = replay.find(impulse.exchange.a)->now.motion;
  const Motion& b = replay.find(impulse.exchange.b)->now.motion;
  double speed = 0;
  for (const ContactPoint& point : std::span(contact.points).first(contact.count)) {
    const double closing = dot(a.velocity - b.velocity, contact.normal) + a.spin * point.lever_a -
                           b.spin * point.lever_b;
    speed = point.depth > 0 ? std::max(speed, closing) : speed;
  }
  return speed;
}

/// A moving support may give any energy, but not through a wedge that no drawing could show.
void check_shots(Inquiry& inquiry, std::span<const Impulse> impulses, const Drive& drive) {
  constexpr double steepest_gain = 200;  // above the engine's, which holds such a body back
  if (std::ranges::any_of(impulses, [](const Impulse& each) {
        return each.cause == Cause::motor || each.cause == Cause::pull;
      })) {
    return;
  }
  for (const Impulse& impulse : impulses) {
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      const double speed = length(inquiry.replay.find(body)->now.motion.velocity);
      inquiry.findings.note(Clause::shot_out, speed > steepest_gain * drive.speed ? 1 : 0,
                            {body, drive.mover, speed, drive.speed});
    }
  }
}

}  // namespace

bool note_jam(Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Drive drive = inquiry.has_kinematic ? drive_of(inquiry, impulses) : Drive{};
  if (drive.mover == nobody) {
    return false;
  }
  const auto bears = [&](const Impulse& impulse, double times) {
    return impulse.cause == Cause::contact &&
           size_of(impulse.exchange.impulse) > times * drive.stopping;
  };
  // Friction can lock a wedge with far less than a squeeze between two faces takes. So can an
  // overlap, and then the body is restrained.
  constexpr double locking = 1;
  constexpr double squeezing = 10;
  const std::size_t earlier = inquiry.crushing.size();
  for (const Impulse& impulse : impulses) {
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      if (bodies.is(body, status::crushed) ||
          (bodies.has(body, flag::crushable) && bodies.is_dynamic(body) &&
           (bears(impulse, locking) ||
            (impulse.cause == Cause::restraint && corners_a_crushable_body(inquiry, impulses))))) {
        inquiry.crushing.push_back(body);
      }
    }
  }
  if (inquiry.crushing.size() > earlier) {
    return true;
  }
  const auto squeezes = [&](const Impulse& impulse) { return bears(impulse, squeezing); };
  if (std::ranges::any_of(impulses, squeezes)) {
    check_shots(inquiry, impulses, drive);
  }
  // A lever's impulses may be as large, but they stop its contacts from closing.
  const Track& mover = *inquiry.replay.find(drive.mover);
  const double slight = 1e-3 * top_speed(bodies, drive.mover, mover.before);
  if (std::ranges::any_of(impulses, [&](const Impulse& each) {
        return squeezes(each) && sinking_speed(inquiry.replay, each) > slight;
      })) {
    for (const Impulse& impulse : impulses) {
      if (squeezes(impulse)) {
        inquiry.squeezed.push_back(pair_key(impulse.exchange.a, impulse.exchange.b));
      }
    }
  }
  return false;
}

bool corners_a_crushable_body(const Inquiry& inquiry, std::span<const Impulse> impulses) {
  const Bodies& bodies = inquiry.subject.bodies;
  const auto pushes = [](const Impulse& each) {
    return each.cause == Cause::contact && each.exchange.impulse != V2{};
  };
  const auto is_pinched = [&](std::uint32_t body, V2 impulse) {
    return bodies.is_dynamic(body) && bodies.has(body, flag::crushable) &&
           std::ranges::any_of(impulses, [&](const Impulse& each) {
             const Exchange& other = each.exchange;
             return pushes(each) && (other.a == body || other.b == body) &&
                    dot(impulse, other.b == body ? other.impulse : -other.impulse) <
                        -0.5 * dot(impulse, impulse);
           });
  };
  const auto pinches = [&](const Impulse& each) {
    return pushes(each) && (is_pinched(each.exchange.a, -each.exchange.impulse) ||
                            is_pinched(each.exchange.b, each.exchange.impulse));
  };
  const auto rams = [&](const Impulse& ram) {
    return pushes(ram) && bodies.has(ram.exchange.b, flag::kinematic) &&
           inquiry.replay.find(ram.exchange.b)->before != Motion{} &&
           std::ranges::any_of(impulses, [&](const Impulse& anvil) {
             return pushes(anvil) && !bodies.is_dynamic(anvil.exchange.b) &&
                    anvil.exchange.b != ram.exchange.b &&
                    dot(anvil.contact->normal, ram.contact->normal) < -0.1;
           });
  };
  return inquiry.has_kinematic && std::ranges::any_of(impulses, pinches) &&
         std::ranges::any_of(impulses, rams);
}

void check_squeezed(Inquiry& inquiry) {
  constexpr double slight_share = 0.1;
  const Bodies& bodies = inquiry.subject.bodies;
  double travel = 0;
  for (const std::uint64_t key : inquiry.squeezed) {
    if (const std::uint32_t b = second_of(key); bodies.has(b, flag::kinematic)) {
      travel = std::max(travel, inquiry.subject.def.dt * top_speed(bodies, b, bodies.motion(b)));
    }
  }
  for (const std::uint64_t key : inquiry.squeezed) {
    for (const std::uint32_t body : {first_of(key), second_of(key)}) {
      const double moved = inquiry.replay.find(body)->longest_correction;
      const bool slips =
          moved > slight_share * bodies.thickness[body] + travel && !inquiry.is_crushed(body);
      inquiry.findings.note(Clause::slips_out, slips ? 1 : 0, {body, nobody, moved});
    }
  }
}

}  // namespace invar2d::detail::laws
