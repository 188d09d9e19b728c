#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "recording/recording.hpp"

namespace invar2d::harness {

inline constexpr std::uint64_t default_keyframe_spacing = 600;

/// This program, on this machine.
[[nodiscard]] Provenance own_provenance(LawMode laws);

/// Writes a recording as the run goes, from step 0. It leaves an older file alone until the run
/// has started.
[[nodiscard]] std::unique_ptr<Observer> recorder(const std::string& path,
                                                 std::uint64_t keyframe_spacing,
                                                 const Provenance& made_by);

}  // namespace invar2d::harness
