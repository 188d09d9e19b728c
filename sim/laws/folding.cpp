#include "laws/folding.hpp"

namespace invar2d::detail::laws {
namespace {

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
  const double inverse_mass = is_dynamic ? 1 / bodies.mass[body] : 0;
  blow.change.velocity = inverse_mass * impulse;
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
  const double way = (inverse_mass * length(impulse) + rim_speed) * time;
  blow.moved = earlier + way * copy.per_thinnest;
  if (blow.moved > Folding::most_moved) {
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

void Folding::begin_step() {
  put_off_.clear();
  unfolded_.clear();
  may_undo_ = !inquiry_.subject.joint_graph.empty();
  coasts_ = inquiry_.subject.gravity() == V2{} && !may_undo_;
}

inline void Folding::keep_for_undo(std::uint32_t body) {
  if (may_undo_) {
    auto& [kept, flight] = unfolded_.emplace_back();
    kept = body;
    flight = inquiry_.witnessed.flight_of(body);
  }
}

void Folding::undo() {
  for (auto each = unfolded_.rbegin(); each != unfolded_.rend(); ++each) {
    inquiry_.witnessed.set_flight(each->first, each->second);
  }
  begin_step();
}

bool Folding::fold_impact(const Exchange& exchange) {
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
  keep_for_undo(exchange.a);
  restart_flight(inquiry_, exchange.a, a);
  if (b_is_dynamic) {
    keep_for_undo(exchange.b);
    restart_flight(inquiry_, exchange.b, b);
  }
  return true;
}

void Folding::put_off(const Impulse& impulse) {
  put_off_.push_back(impulse);
  inquiry_.replay.note_awaited(impulse.exchange.a);
  inquiry_.replay.note_awaited(impulse.exchange.b);
}

void Folding::sum_loads(const Witness& told) {
  const std::size_t slots = inquiry_.subject.bodies.count;
  loads_.resize(slots);
  is_loaded_.resize(slots);
  loaded_.resize(
      std::min(slots, 2 * told.impulses.size() + told.loads.size() + told.corrections.size()) + 1);
  stream_in(loads_, told.loads.size());
  std::size_t count = 0;
  const auto load_on = [&, loads = loads_.data(), is_loaded = is_loaded_.data(),
                        loaded = loaded_.data()](std::uint32_t body) -> Load& {
    loaded[count] = body;
    count += 1 - std::exchange(is_loaded[body], 1);
    return loads[body];
  };
  const auto add = [&](std::uint32_t body, V2 impulse, double torque) {
    Load& load = load_on(body);
    load.impulse += impulse;
    load.torque += torque;
  };
  for (const Impulse& impulse : told.impulses) {
    const Exchange& exchange = impulse.exchange;
    if (impulse.cause == Cause::contact) {
      add(exchange.a, -exchange.impulse, exchange.torque_a);
      add(exchange.b, exchange.impulse, exchange.torque_b);
    } else {
      inquiry_.replay.track(exchange.a);
      inquiry_.replay.track(exchange.b);
    }
  }
  for (const ContactLoad& load : told.loads) {
    add(load.body, load.impulse, load.torque);
  }
  for (const Correction& correction : told.corrections) {
    Motion& push = load_on(correction.body).push;
    push = push + correction.by;
  }
  loaded_.resize(count);
  // In the order of their slots, the bodies' columns stream from memory.
  const auto [lowest, highest] = std::ranges::minmax(loaded_);
  if (highest - lowest < 8 * count) {
    count = 0;
    for (std::uint32_t body = lowest; body <= highest; ++body) {
      loaded_[count] = body;
      count += is_loaded_[body];
    }
  }
}

FoldedSolve Folding::fold_solve(Witness& told, bool may_fold) {
  const Bodies& bodies = inquiry_.subject.bodies;
  Witnessed& copy = inquiry_.witnessed;
  sum_loads(told);
  std::erase_if(told.impulses, [](const Impulse& each) { return each.cause == Cause::contact; });
  told.corrections.clear();
  copy.stream_all_in(loaded_.size() / 8);  // for those that will need tracks
  FoldedSolve solve;
  for (const std::uint32_t body : loaded_) {
    const Load load = std::exchange(loads_[body], {});
    is_loaded_[body] = 0;
    const bool is_dynamic = bodies.is_dynamic(body);
    // A track must stand for the island.
    bool folds = may_fold && !told.impulses.empty() && inquiry_.replay.find(body) == nullptr &&
                 !copy.is_damped(body);
    Blow blow;
    if (folds || !is_dynamic) {
      take(blow, inquiry_, body, load.impulse, load.torque);
    }
    if (folds && load.push != Motion{}) {
      const double pushed =
          (size_of(load.push.velocity) + std::abs(load.push.spin) * bodies.lever[body]) /
          bodies.thickness[body];
      blow.moved += pushed;
      folds = pushed <= most_pushed || !inquiry_.searches();
    }
    if (!is_dynamic) {
      solve.support = body;
      solve.work += blow.work;
    } else if (folds && blow.moved <= most_moved) {
      solve.work += blow.work;
      solve.lifted -= bodies.mass[body] * copy.weight[body] *
                      dot(inquiry_.subject.gravity(), load.push.velocity);
      keep_for_undo(body);
      restart_flight(inquiry_, body, blow, load.push.spin);
      copy.push_midway(body, load.push.velocity);
      energy_.note_passenger(body, blow.change);
    } else {
      // In place, as copying a struct that has just been written stalls.
      static constexpr Impulse blank{{walls_slot}, Cause::load};
      Impulse& sum = told.impulses.emplace_back(blank);
      sum.exchange.b = body;
      sum.exchange.impulse = load.impulse;
      sum.exchange.torque_b = load.torque;
      if (load.push != Motion{}) {
        told.corrections.push_back({body, load.push});
      }
    }
  }
  return solve;
}

}  // namespace invar2d::detail::laws
