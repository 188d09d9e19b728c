#include "laws/folding.hpp"

namespace invar2d::detail::laws {
namespace {

// These are shares of a body's thickness.
/// A start that is moved by no more than this in all crosses nothing.
constexpr double most_moved = 0.35;
/// A push of no more makes no overlap that a contact would have had to find.
constexpr double most_pushed = 0.01;

struct Blow {
  Motion change;
  double work = 0;
  double terms = 0;  ///< the scale of that work's rounding
  double moved = 0;  ///< what folding it would bring the body's `Replay::folded_share` to
};

/// In the middle of the step. It does the work J·ū, with ū the mean of the velocities before and
/// after.
[[gnu::always_inline]] inline void take(Blow& blow, const Inquiry& inquiry, std::uint32_t body,
                                        V2 impulse, double torque) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Witnessed& copy = inquiry.witnessed;
  const double time = inquiry.witnessed.half_step;
  V2 velocity = copy.velocity(body);
  if (const V2 gravity = inquiry.subject.gravity(); gravity != V2{}) {
    velocity += (copy.weight[body] * time) * gravity;
  }
  const bool is_dynamic = bodies.mass[body] != 0;
  blow.change.velocity = (is_dynamic ? 1 / bodies.mass[body] : 0) * impulse;
  blow.work = dot(impulse, velocity + 0.5 * blow.change.velocity);
  blow.terms = size_of(impulse) * size_of(velocity);
  double rim_speed = 0;
  if (torque != 0) {
    blow.change.spin = bodies.turns(body) ? torque / bodies.inertia[body] : 0;
    blow.work += torque * (copy.spin(body) + 0.5 * blow.change.spin);
    blow.terms += std::abs(torque * copy.spin(body));
    rim_speed = std::abs(blow.change.spin) * bodies.radius[body];
  }
  const double earlier = is_dynamic ? inquiry.replay.folded_share(body) : 0;
  const double way = (length(blow.change.velocity) + rim_speed) * time;
  blow.moved = earlier + way / copy.thinnest;
  if (blow.moved > most_moved) {
    blow.moved = earlier + way / bodies.thickness[body];
  }
}

[[gnu::always_inline]] inline void restart_flight(Inquiry& inquiry, std::uint32_t body,
                                                  const Blow& blow, double turn = 0) {
  const double time = inquiry.witnessed.half_step;
  const Motion& change = blow.change;
  inquiry.witnessed.strike_midway(body, change.velocity);
  if (change.spin != 0 || turn != 0) {
    inquiry.witnessed.add_to_turn(body, turn - time * change.spin, change.spin);
  }
  inquiry.replay.note_folded(body, blow.moved);
}

}  // namespace

inline bool Folding::fold_impact(const Exchange& exchange) {
  const Bodies& bodies = inquiry_.subject.bodies;
  const bool b_is_dynamic = bodies.is_dynamic(exchange.b);
  Blow a;
  Blow b;
  take(a, inquiry_, exchange.a, -exchange.impulse, exchange.torque_a);
  take(b, inquiry_, exchange.b, exchange.impulse, exchange.torque_b);
  if (!(a.moved <= most_moved && b.moved <= most_moved &&
        std::abs(a.work + b.work) <= 1e-13 * (a.terms + b.terms))) {
    return false;
  }
  restart_flight(inquiry_, exchange.a, a);
  if (b_is_dynamic) {
    restart_flight(inquiry_, exchange.b, b);
  }
  return true;
}

void Folding::fold_queued() {
  for (const Impulse& impulse : queued_) {
    if (inquiry_.samples(impulse.exchange.a) || !fold_impact(impulse.exchange)) {
      put_off_.push_back(impulse);
      inquiry_.replay.note_awaited(impulse.exchange.a);
      inquiry_.replay.note_awaited(impulse.exchange.b);
    }
  }
  queued_.clear();
}

bool Folding::sum_loads(std::span<const Impulse> impulses,
                        std::span<const Correction> corrections) {
  const std::size_t slots = inquiry_.subject.bodies.count;
  loads_.resize(slots);
  is_loaded_.resize(slots);
  loaded_.resize(std::min(slots, 2 * impulses.size() + corrections.size()) + 1);
  std::size_t count = 0;
  const auto load_on = [&, loads = loads_.data(), is_loaded = is_loaded_.data(),
                        loaded = loaded_.data()](std::uint32_t body) -> Load& {
    loaded[count] = body;
    count += 1 - std::exchange(is_loaded[body], 1);
    return loads[body];
  };
  std::size_t lossy = 0;
  for (const Impulse& impulse : impulses) {
    lossy += impulse.cause == Cause::contact && !impulse.contact->surface.lossless() ? 1 : 0;
    Load& a = load_on(impulse.exchange.a);
    a.impulse -= impulse.exchange.impulse;
    a.torque += impulse.exchange.torque_a;
    Load& b = load_on(impulse.exchange.b);
    b.impulse += impulse.exchange.impulse;
    b.torque += impulse.exchange.torque_b;
  }
  for (const Correction& correction : corrections) {
    Motion& push = load_on(correction.body).push;
    push = push + correction.by;
  }
  loaded_.resize(count);
  return lossy == impulses.size();
}

bool Folding::fold_solve(std::span<const Impulse> impulses,
                         std::span<const Correction> corrections) {
  const Bodies& bodies = inquiry_.subject.bodies;
  Replay& replay = inquiry_.replay;
  const bool folds = sum_loads(impulses, corrections);
  unfolded_.clear();
  FoldedSolve solve;
  for (const std::uint32_t body : std::span(loaded_).first(folds ? loaded_.size() : 0)) {
    const Load& load = loads_[body];
    Blow blow;
    take(blow, inquiry_, body, load.impulse, load.torque);
    const double pushed =
        size_of(load.push.velocity) + std::abs(load.push.spin) * bodies.lever[body];
    solve.lifted -= bodies.mass[body] * inquiry_.witnessed.weight[body] *
                    dot(inquiry_.subject.gravity(), load.push.velocity);
    if (!bodies.is_dynamic(body)) {
      solve.support = body;
      solve.work += blow.work;
    } else if (unfolded_.empty() ||
               !(blow.moved <= most_moved && pushed <= most_pushed * bodies.thickness[body])) {
      // One body at least has a track, which stands for the island.
      unfolded_.push_back({{walls_slot, body, {}, load.impulse, 0, load.torque}});
    } else {
      solve.work += blow.work;
      restart_flight(inquiry_, body, blow, load.push.spin);
      inquiry_.witnessed.push_midway(body, load.push.velocity);
      energy_.note_passenger(body, blow.change);
    }
  }
  if (folds) {
    replay.apply(Occasion::solve, 0, unfolded_);
    for (const Impulse& each : unfolded_) {
      const std::uint32_t body = each.exchange.b;
      const Motion midway = replay.track(body).mean_motion();
      solve.work += dot(loads_[body].impulse, midway.velocity) + loads_[body].torque * midway.spin;
      if (loads_[body].push != Motion{}) {
        replay.correct({body, loads_[body].push});
      }
    }
    energy_.hear(solve);
  }
  for (const std::uint32_t body : loaded_) {
    loads_[body] = {};
    is_loaded_[body] = 0;
  }
  return folds;
}

}  // namespace invar2d::detail::laws
