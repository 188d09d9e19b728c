#pragma once

#include <memory>
#include <vector>

#include "cli/command.hpp"
#include "recording/replay.hpp"

namespace invar2d::harness {

/// What `run` and `replay` can write. A new output is a flag here, and a line in `open_outputs`.
[[nodiscard]] Flags output_flags();

/// An observer for each output flag that was given, and the progress bar. Files are opened at
/// once. `spec` and `replay` must outlive the observers.
[[nodiscard]] std::vector<std::unique_ptr<Observer>> open_outputs(const Invocation& invocation,
                                                                  const RunSpec& spec,
                                                                  const Replay* replay = nullptr);
[[nodiscard]] std::vector<Observer*> observers_of(
    const std::vector<std::unique_ptr<Observer>>& outputs);

}  // namespace invar2d::harness
