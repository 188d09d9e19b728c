#include "play.hpp"

#include <bit>
#include <initializer_list>
#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>

namespace invar2d::determinism {
namespace {

void mix(std::uint64_t& digest, std::uint64_t word) {
  digest = (std::rotl(digest, 23) ^ word) * 0x9E3779B97F4A7C15 + 1;
}

void mix(std::uint64_t& digest, std::initializer_list<double> numbers) {
  for (const double number : numbers) {
    mix(digest, std::bit_cast<std::uint64_t>(number));
  }
}

void mix(std::uint64_t& digest, const Amounts& amounts) {
  mix(digest, {amounts.mass, amounts.momentum.x(), amounts.momentum.y(), amounts.angular_momentum,
               amounts.energy});
}

void mix(std::uint64_t& digest, const Ledger& ledger) {
  mix(digest, ledger.end);
  for (const Amounts& account : ledger.accounts) {
    mix(digest, account);
  }
  for (const RelativeErrors& errors :
       std::initializer_list<RelativeErrors>{ledger.residual, ledger.drift, ledger.split}) {
    mix(digest, {errors.mass, errors.momentum, errors.angular_momentum, errors.energy});
  }
}

void mix(std::uint64_t& digest, const std::optional<CastHit>& hit) {
  if (hit) {
    mix(digest, hit->body.index);
    mix(digest, {hit->fraction, hit->point.x(), hit->point.y(), hit->normal.x(), hit->normal.y()});
  }
}

void mix(std::uint64_t& digest, const Events& events) {
  for (const ContactEvent& event : events.contacts) {
    mix(digest, (std::uint64_t{event.a.index} << 32) + event.b.index);
    mix(digest, {event.point.x(), event.point.y(), event.normal.x(), event.normal.y(), event.depth,
                 event.impulse, event.speed});
  }
}

void question(const World& world, Random& random, std::uint64_t& digest) {
  const double angle = random.angle();
  const Vec2 from = Vec2{6, 5} + rotated({3, 0}, angle);
  const Vec2 to = from + rotated({20, 0}, random.angle());
  const Shape probe = Shape::box(0.8, 0.3);
  mix(digest, cast_ray(world, from, to));
  mix(digest, cast_shape(world, probe, {from, angle}, to));
  mix(digest, {arctangent(to.y(), to.x())});
  for (const BodyId body : overlap_shape(world, probe.scaled(4), {from, angle})) {
    mix(digest, body.index);
  }
}

void act(World& world, Random& random, int turn) {
  const std::vector<BodyId> bodies = world.bodies();
  const BodyId body = bodies[random.bits() % bodies.size()];
  const BodyState state = world.state(body);
  const Vec2 push = rotated({0.2, 0}, random.angle());
  if (const auto fragile = world.find("breaks")) {
    world.split(*fragile);
  } else if (world.group(body) == "fragments") {
    world.split(body);
  } else if (turn == 1) {
    world.spawn({.shape = Shape::circle(0.3), .position = {10.5, 9.5}, .velocity = push});
  } else if (turn == 9 && world.joints().empty()) {
    world.remove(body);
  } else if (turn % 5 == 0 && state.type == BodyType::dynamic) {
    move_and_slide(world, body, push);
  } else {
    world.apply_impulse(body, push, Vec2{state.position + Vec2{0.1, 0.2}});
    world.damp(body, 0.99, 0.9);
  }
}

/// Goes two steps on, and comes back through the portable form.
void roll_back(World& world, std::uint64_t& digest) {
  Snapshot snapshot;
  world.save(snapshot);
  const std::vector<std::uint8_t> bytes = snapshot.encode();
  for (const std::uint8_t byte : bytes) {
    mix(digest, byte);
  }
  world.step();
  world.step();
  world.restore(Snapshot::decode(bytes));
}

}  // namespace

Outcome play(const Scene& scene, const WorldOptions& options) {
  World world(scene.def, options);
  Random random = Random::stream(scene.def.seed, scene.name);
  scene.fill(world, random);
  world.open_books();
  Outcome outcome;
  for (int step = 1; step <= scene.steps; ++step) {
    if (step % 4 == 0) {
      act(world, random, step / 4);
      question(world, random, outcome.answers);
    }
    if (scene.steer != nullptr) {
      scene.steer(world, step);
    }
    world.step();
    mix(outcome.state, world.hash());
    mix(outcome.books, world.ledger());
    mix(outcome.answers, world.events());
    for (const JointId joint : world.joints()) {
      const JointState state = world.state(joint);
      mix(outcome.answers, {state.force.x(), state.force.y(), state.torque, state.travel});
    }
    if (step == 30) {
      roll_back(world, outcome.snapshot);
    }
  }
  outcome.counters = world.counters();
  outcome.ledger = world.ledger();
  return outcome;
}

}  // namespace invar2d::determinism
