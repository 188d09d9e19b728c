#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "recording/digest.hpp"
#include "recording/recording.hpp"

// What differs between two states, as far as their digests tell.

namespace invar2d::harness {

struct Mismatch {
  bool world = false;
  std::array<BodySums, 2> sums{};
  std::vector<std::array<FieldDigest, 2>> fields;  ///< those that both have
  /// The fields that only the one has, and only the other.
  std::array<std::set<std::string>, 2> unshared;

  [[nodiscard]] bool in_bodies() const { return world && sums[0] != sums[1]; }
  [[nodiscard]] bool any() const { return world || !fields.empty(); }
};

[[nodiscard]] Mismatch compare_digests(const StateDigest& a, const StateDigest& b);

/// From the sums. `world` gives the names: it has one of the two states, or the one before them.
[[nodiscard]] Culprits culprits_of(const Mismatch& mismatch, const World* world);
[[nodiscard]] Culprits culprits_of(std::span<const Difference> differences);

/// Such as "hero differs".
[[nodiscard]] std::string culprits_text(const Culprits& culprits);
/// Clauses on the world and on the game's fields. `sides` say whose each value is: "here".
[[nodiscard]] std::string mismatch_text(const Mismatch& mismatch, const Culprits& culprits,
                                        const std::array<std::string, 2>& sides);

/// Empty if there are none. `owner` is what has them alone.
[[nodiscard]] std::string unshared_text(const std::set<std::string>& fields,
                                        const std::string& owner);

/// A recording's states, for one thread. It unpacks a block of digests at a time.
class RecordedStates {
 public:
  explicit RecordedStates(const Recording& recording) : recording_(recording) {}

  /// Null in format 1. Lasts until the next call. A damaged block is an `InputError`.
  [[nodiscard]] const StateDigest* digest(std::uint64_t steps);
  /// Whether the session has the recorded state of its step, but for fields that only one has.
  [[nodiscard]] bool matches(const Session& session);
  /// False if the keyframe is damaged, or the game's fields have changed since. The session may
  /// then be in any state.
  [[nodiscard]] bool restores(const Keyframe& keyframe, Session& session);

 private:
  const Recording& recording_;
  std::uint64_t first_ = 0;
  std::vector<StateDigest> digests_;
};

}  // namespace invar2d::harness
