#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "session/observer.hpp"

// The observers behind --state, --events and --log. docs/cli.md gives their formats. Each opens
// its file at once, and puts it in place when the run ends.

namespace invar2d::harness {

[[nodiscard]] std::unique_ptr<Observer> state_writer(const std::string& path);
[[nodiscard]] std::unique_ptr<Observer> event_writer(const std::string& path);
/// A row for each step that is a multiple of `every`, in the format that the extension names.
[[nodiscard]] std::unique_ptr<Observer> log_writer(const std::string& path, std::uint64_t every,
                                                   std::vector<std::string> watched);

}  // namespace invar2d::harness
