#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "recording/recording.hpp"

namespace invar2d::harness {

using FieldValue = std::variant<double, std::string>;

struct FieldDifference {
  std::string body;  ///< empty for a field of the world
  std::string field;
  FieldValue a;
  FieldValue b;
};

/// Where two runs part.
struct Divergence {
  enum class Cause : std::uint8_t { scenario, input, physics };

  std::uint64_t step = 0;  ///< the first that came out differently
  Cause cause = Cause::physics;
  /// In the states right after that step, unless there is a `state_step`.
  std::vector<FieldDifference> differences;
  /// This machine cannot reproduce one of the runs, so the states are those after so many steps.
  std::optional<std::uint64_t> state_step;
  std::string note;
};

enum class Precision : std::uint8_t { float64, float32 };

struct DiffResult {
  std::array<std::string, 2> files;
  std::optional<Divergence> divergence;
  // The rest is for traces.
  std::vector<std::string> not_compared;  ///< columns
  double tolerance = 0;
  Precision precision = Precision::float64;  ///< in which ulps are counted
  std::vector<std::string> warnings;
};

/// Nothing if they are the same. One that is cut short is compared as far as it goes. With
/// `laws`, the note tells of those that either run breaks in the step in which they part.
[[nodiscard]] std::optional<Divergence> compare_recordings(const Recording& a, const Recording& b,
                                                           std::span<const GameType> games,
                                                           LawMode laws = LawMode::off);

/// How many numbers of that precision lie from one to the other. Nothing if either is not a number.
[[nodiscard]] std::optional<std::uint64_t> ulps_between(double a, double b,
                                                        Precision precision = Precision::float64);

}  // namespace invar2d::harness
