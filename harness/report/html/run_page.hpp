#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recording/replay.hpp"

// What `run` and `replay` draw. Each observer opens its file at once, and `spec` must outlive it.

namespace invar2d::harness {

/// The page with the viewer. If a run that fails had to be thinned, it is run again up to its
/// failures, to fill in the steps and the bodies around them.
[[nodiscard]] std::unique_ptr<Observer> page_writer(const std::string& path, const RunSpec& spec,
                                                    std::vector<std::string> watched,
                                                    const Replay* replay = nullptr);

/// The last state, as SVG.
[[nodiscard]] std::unique_ptr<Observer> picture_writer(const std::string& path);

}  // namespace invar2d::harness
