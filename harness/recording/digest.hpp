#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "recording/body_sums.hpp"
#include "rules/game_state.hpp"

namespace invar2d::harness {

class Session;

/// What a recording keeps of each state beside its hash, to tell which part of it differs.
struct StateDigest {
  std::uint32_t world = 0;  ///< the low half of its hash
  BodySums bodies{};
  std::vector<FieldDigest> fields;  ///< the game's, and the held actions
};

[[nodiscard]] StateDigest digest_of(const Session& session);

/// The frame of a block.
[[nodiscard]] std::string pack_digests(std::span<const StateDigest> digests);
/// Throws `Error` if it is damaged.
[[nodiscard]] std::vector<StateDigest> unpack_digests(std::string_view packed);

}  // namespace invar2d::harness
