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
  enum class Cause : std::uint8_t { scenario, input, physics, game };

  std::uint64_t step = 0;  ///< the first that came out differently
  Cause cause = Cause::physics;
  /// In the states right after that step, unless there is a `state_step`.
  std::vector<FieldDifference> differences;
  /// This machine cannot reproduce one of the runs, so the states are those after so many steps.
  std::optional<std::uint64_t> state_step;
  std::string note;
  /// With a `state_step`: those that are known to differ in `step` itself.
  std::vector<std::string> bodies;
};

enum class Precision : std::uint8_t { float64, float32 };

struct DiffResult {
  std::array<std::string, 2> files;
  std::optional<Divergence> divergence;
  std::vector<std::string> warnings;
  /// The last step that a recording which is cut short has.
  std::optional<std::uint64_t> compared_until;
  bool lacks_fields = false;  ///< the game has some in only one of the two
  // The rest is for traces.
  bool lacks_columns = false;             ///< some are in only one of the two
  std::vector<std::string> not_compared;  ///< columns
  double tolerance = 0;
  Precision precision = Precision::float64;  ///< in which ulps are counted

  /// Whether the two may yet differ in what was not compared.
  [[nodiscard]] bool is_partial() const {
    return compared_until || lacks_columns || !not_compared.empty() || lacks_fields;
  }
};

/// One that is cut short is compared as far as it goes. With `laws`, the note tells of those that
/// either run breaks in the step in which they part.
[[nodiscard]] DiffResult compare_recordings(const Recording& a, const Recording& b,
                                            std::span<const GameType> games,
                                            LawMode laws = LawMode::off);

/// How many numbers of that precision lie from one to the other. Nothing if either is not a number.
[[nodiscard]] std::optional<std::uint64_t> ulps_between(double a, double b,
                                                        Precision precision = Precision::float64);

}  // namespace invar2d::harness
