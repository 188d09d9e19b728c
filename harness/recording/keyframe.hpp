#pragma once

#include <string>

#include "recording/recording.hpp"

namespace invar2d::harness {

[[nodiscard]] std::string pack_keyframe(const SessionState& state);
/// Throws `Error` if it is damaged, or holds a world that this program cannot take.
[[nodiscard]] SessionState unpack_keyframe(const Keyframe& keyframe);

/// The last keyframe at or before `step`, if any.
[[nodiscard]] const Keyframe* keyframe_before(const Recording& recording, std::uint64_t step);

}  // namespace invar2d::harness
