#pragma once

#include "laws/energy_law.hpp"

namespace invar2d::detail::laws {

/// In a large world most impulses come in the middle of the step, and change a body's way only a
/// little. Such a body needs no track: its copy becomes the start from which free flight would lead
/// to the same end. That holds only while nothing but gravity and contacts acts.
class Folding {
 public:
  Folding(Inquiry& inquiry, EnergyLaw& energy) : inquiry_(inquiry), energy_(energy) {}

  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    __builtin_prefetch(&inquiry_.witnessed.flights[body / group_lanes].velocity_x);
    inquiry_.replay.prefetch(body);
  }
  /// False, with nothing changed, unless the impact is slight and does no work.
  bool fold_impact(const Exchange& exchange);
  /// False, with nothing changed, unless all are of lossy contacts. The bodies for which their sum
  /// is not slight get tracks.
  bool fold_solve(std::span<const Impulse> impulses, std::span<const Correction> corrections);

 private:
  /// All that a solve does to one body.
  struct Load {
    V2 impulse;
    double torque = 0;
    Motion push;
  };

  bool sum_loads(std::span<const Impulse> impulses, std::span<const Correction> corrections);

  Inquiry& inquiry_;
  EnergyLaw& energy_;
  std::vector<Load> loads_;  ///< by body; all zeros between solves, as is the next
  std::vector<std::uint8_t> is_loaded_;
  std::vector<std::uint32_t> loaded_;
  std::vector<Impulse> unfolded_;
};

}  // namespace invar2d::detail::laws
