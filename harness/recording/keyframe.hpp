#pragma once

#include <string>

#include "recording/recording.hpp"

namespace invar2d::harness {

[[nodiscard]] std::string pack_keyframe(const SessionState& state);
/// Throws `Error` if it is damaged, or holds a world that this program cannot take.
[[nodiscard]] SessionState unpack_keyframe(const Keyframe& keyframe);

}  // namespace invar2d::harness
