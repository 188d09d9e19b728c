#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/joint.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The books show that nothing leaked; the laws show that the motion is right. docs/laws.md says
// what each measures, and why its limit is what it is.

namespace invar2d {

enum class Law : std::uint8_t { energy, penetration, tunnelling, contact, joint, motion, mass };

/// Indexed by `Law`.
inline constexpr std::array<std::string_view, 7> law_names{
    "energy", "penetration", "tunnelling", "contact", "joint", "motion", "mass"};

/// How far each law is broken; 0 is perfect.
struct LawValues {
  std::array<double, law_names.size()> values{};

  [[nodiscard]] constexpr double operator[](Law law) const {
    return values[static_cast<std::size_t>(law)];
  }
  constexpr double& operator[](Law law) { return values[static_cast<std::size_t>(law)]; }
};

/// The greatest values that pass.
inline constexpr LawValues law_limits{{0.1, 0.5, 0, 0.01, 0.05, 1e-9, 1e-9}};

/// `automatic` checks all of a small world, and takes the costly checks of a large one in turns.
enum class LawMode : std::uint8_t { off, automatic, all };

/// The worst that a law found in one step.
struct LawFinding {
  double value = 0;
  std::vector<BodyId> bodies;  ///< some may be gone, and then have an event of that step
  std::optional<JointId> joint;
  std::string cause;  ///< in plain words, with a remedy; empty if the value is 0
};

}  // namespace invar2d
