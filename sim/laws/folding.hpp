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
  /// Lone impacts wait, so that their bodies are fetched together.
  [[gnu::always_inline]] void queue_impact(const Impulse& impulse) {
    constexpr std::size_t most_queued = 32;
    if (queued_.size() == most_queued) {
      fold_queued();
    }
    queued_.push_back(impulse);
    for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
      prefetch_line(&inquiry_.witnessed.flights[body / group_lanes].velocity_x);
      inquiry_.replay.prefetch(body);
    }
  }
  /// Calls `follow` in order for each of those that is in the sample, or cannot be folded.
  template <class Follow>
  void follow_unfolded(const Follow& follow) {
    constexpr std::size_t ahead = 4;
    fold_queued();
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

 private:
  /// All that a solve does to one body.
  struct Load {
    V2 impulse;
    double torque = 0;
    Motion push;
  };

  /// False, with nothing changed, unless the impact is slight and does no work.
  bool fold_impact(const Exchange& exchange);
  void fold_queued();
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
  void keep_for_undo();

  Inquiry& inquiry_;
  EnergyLaw& energy_;
  std::vector<Impulse> queued_;
  std::vector<Impulse> put_off_;
  std::vector<Load> loads_;  ///< by body; all zeros between solves, as is the next
  std::vector<std::uint8_t> is_loaded_;
  std::vector<std::uint32_t> loaded_;
  bool is_kept_ = false;
  std::vector<Witnessed::Flights> kept_flights_;
  std::vector<Witnessed::Turns> kept_turns_;
};

}  // namespace invar2d::detail::laws
