#pragma once

#include <string>

namespace invar2d::harness {

/// The text of a scenario, to be saved at `path`, that drops some balls into a level. Its comments
/// list the layers and properties that the level has.
[[nodiscard]] std::string level_scenario(const std::string& level_file, const std::string& path);

}  // namespace invar2d::harness
