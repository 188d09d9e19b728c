#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "session/run.hpp"

namespace invar2d::harness {

/// A run that differs from the scenario's own in a way that physics should not notice.
struct Variant {
  std::string_view name;
  std::uint64_t nudge = 0;     ///< its number, or 0 for none
  std::uint64_t fineness = 1;  ///< the steps that it takes for one of the scenario's
};

inline constexpr auto all_variants = std::to_array<Variant>({{"nudge1", 1},
                                                             {"nudge2", 2},
                                                             {"nudge3", 3},
                                                             {"nudge4", 4},
                                                             {"nudge5", 5},
                                                             {"nudge6", 6},
                                                             {"dt/2", 0, 2},
                                                             {"dt/4", 0, 4}});

/// The first of `all_variants`, or all. A game's rules may count steps, so a game keeps its dt.
[[nodiscard]] std::span<const Variant> variants_of(const Scenario& scenario);
/// An `InputError` if the scenario has none of that name.
[[nodiscard]] const Variant& find_variant(const Scenario& scenario, std::string_view name);

/// The same span of time, with the script, the input and the checks at the same times.
[[nodiscard]] RunSpec varied(RunSpec spec, const Variant& variant);

}  // namespace invar2d::harness
