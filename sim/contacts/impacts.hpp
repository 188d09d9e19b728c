#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "contacts/strike.hpp"

namespace invar2d::detail {

/// The impacts in the middle of a substep. They go pair by pair in the order of the contacts, pass
/// after pass, until no touching pair approaches. So a blow travels down a row, as in Newton's
/// cradle, and each impact conserves what its law does.
class Impacts {
 public:
  explicit Impacts(Striker& striker) : striker_(striker) {}

  void resolve(Context& context, std::span<Contact> contacts);

 private:
  /// A contact that may approach again after another's impact.
  struct Suspect {
    std::uint32_t index = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t seen = 0;  ///< the clock when it was last looked at
    std::uint32_t impacts = 0;
  };

  void strike_simultaneous(Context& context, std::span<Contact> contacts);
  void count_contacts(const Bodies& bodies, std::span<const Contact> contacts);
  bool try_strike(Context& context, std::span<Contact> contacts, Suspect& suspect);

  Striker& striker_;
  std::vector<Suspect> suspects_;
  /// The jointed contacts that are about to have an impact, each after its sides.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_sides_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_age_;
  std::vector<Contact> together_;
  std::vector<std::uint8_t> contact_counts_;  ///< for each body: none, one or more
  std::vector<std::uint32_t> changed_;        ///< for each body, the clock at its last impact
  std::uint32_t clock_ = 0;
};

}  // namespace invar2d::detail
