#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/mechanisms.hpp"

namespace invar2d::detail {

/// The impacts in the middle of a step. They go pair by pair in the order of the contacts, pass
/// after pass, until no touching pair approaches. So a blow travels down a row, as in Newton's
/// cradle, and each impact conserves what its law does.
class Impacts {
 public:
  /// Returns how many there were.
  std::size_t resolve(Context& context, Mechanisms& mechanisms, std::span<const Contact> contacts);

 private:
  struct Tally {
    std::uint32_t seen = 0;  ///< the clock when the contact was last found not to approach
    std::uint32_t impacts = 0;
  };
  std::vector<Tally> tallies_;
  std::vector<std::uint32_t> changed_;  ///< for each body, the clock at its last impact
  std::uint32_t clock_ = 0;
};

}  // namespace invar2d::detail
