#pragma once

#include "laws/energy_law.hpp"
#include "math/prefetch.hpp"

namespace invar2d::detail::laws {

/// In a large world most impulses come in the middle of the step, and change a body's way only a
/// little. Such a body needs no track: its copy becomes the start from which free flight would lead
/// to the same end. A body on which more than gravity and contacts acts must have its track first.
class Folding {
 public:
  Folding(Inquiry& inquiry, EnergyLaw& energy) : inquiry_(inquiry), energy_(energy) {}

  void begin_step();
  /// Takes back all that it has folded in this step, which joints can make the engine take again.
  void undo();
  /// False, with nothing changed, unless a lone impact is slight, does no work, and is not in the
  /// sample.
  bool fold(const Exchange& exchange) {
    const bool is_head_on = coasts_ && exchange.torque_a == 0 && exchange.torque_b == 0;
    return !inquiry_.samples(exchange.a) &&
           ((is_head_on && fold_head_on(exchange.a, exchange.b, exchange.impulse)) ||
            fold_impact(exchange));
  }
  void put_off(const Impulse& impulse);
  /// Calls `follow` in order for each impact that was put off.
  template <class Follow>
  void follow_unfolded(const Follow& follow) {
    constexpr std::size_t ahead = 4;
    for (std::size_t k = 0; k < put_off_.size(); ++k) {
      if (k + ahead < put_off_.size()) {
        prefetch_for_tracks(put_off_[k + ahead]);
      }
      follow(put_off_[k]);
    }
    put_off_.clear();
  }
  /// Replaces what was told of the contacts of a solve, which must all be lossy, with a load for
  /// each body that needs a track. Unless it `may_fold`, they all do.
  FoldedSolve fold_solve(Witness& told, bool may_fold);

  // These are shares of a body's thickness.
  /// A start that is moved by no more than this in all crosses nothing.
  static constexpr double most_moved = 0.35;
  /// A push of no more makes no overlap that a contact would have had to find, as a search asks.
  static constexpr double most_pushed = 0.01;

 private:
  /// All that a solve does to one body.
  struct Load {
    V2 impulse;
    double torque = 0;
    Motion push;
  };

  /// A quicker way, for two dynamic bodies that coast. It refuses others, whose 1/m is infinite.
  bool fold_head_on(std::uint32_t a, std::uint32_t b, V2 impulse);
  bool fold_impact(const Exchange& exchange);
  [[gnu::always_inline]] void prefetch_for_tracks(const Impulse& impulse) const {
    const Bodies& bodies = inquiry_.subject.bodies;
    const bool is_sampled = inquiry_.samples(impulse.exchange.a);
    prefetch_line(&impulse.contact->surface);
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      inquiry_.replay.prefetch_for_track(body);
      if (is_sampled) {
        inquiry_.subject.catalog->prefetch(body);
        prefetch_line(&inquiry_.subject.catalog->entries[body].shape);
        prefetch_line(&bodies.thickness[body]);
        prefetch_line(&bodies.radius[body]);
        prefetch_line(&impulse.contact->points);
      }
    }
  }
  void sum_loads(const Witness& told);
  void keep_for_undo(std::uint32_t body);

  Inquiry& inquiry_;
  EnergyLaw& energy_;
  std::vector<Impulse> put_off_;
  std::vector<Load> loads_;  ///< by body; all zeros between solves, as is the next
  std::vector<std::uint8_t> is_loaded_;
  std::vector<std::uint32_t> loaded_;
  bool may_undo_ = false;
  bool coasts_ = false;  ///< no gravity acts, and nothing need be undone
  std::vector<std::pair<std::uint32_t, Witnessed::Flight>> unfolded_;  ///< before each folding
};

/// It does the work J·(v₂ − v₁) + ½·J²·(1/m₁ + 1/m₂).
inline bool Folding::fold_head_on(std::uint32_t a, std::uint32_t b, V2 impulse) {
  Witnessed& copy = inquiry_.witnessed;
  Replay& replay = inquiry_.replay;
  const double give_a = 1 / inquiry_.subject.bodies.mass[a];
  const double give_b = 1 / inquiry_.subject.bodies.mass[b];
  const V2 of_a = copy.velocity(a);
  const V2 of_b = copy.velocity(b);
  const double squared = dot(impulse, impulse);
  const double work = dot(impulse, of_b - of_a) + 0.5 * squared * (give_a + give_b);
  const double reach = std::sqrt(squared) * (copy.half_step * copy.per_thinnest);
  const double moved_a = replay.folded_share(a) + give_a * reach;
  const double moved_b = replay.folded_share(b) + give_b * reach;
  if (!(std::max(moved_a, moved_b) <= most_moved &&
        std::abs(work) <= 1e-13 * size_of(impulse) * (size_of(of_a) + size_of(of_b)))) {
    return false;
  }
  copy.velocities[a / group_lanes].set(a, of_a - give_a * impulse);
  copy.velocities[b / group_lanes].set(b, of_b + give_b * impulse);
  replay.note_folded(a, moved_a);
  replay.note_folded(b, moved_b);
  return true;
}

}  // namespace invar2d::detail::laws
