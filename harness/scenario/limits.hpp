#pragma once

#include <string>
#include <string_view>

// The readers refuse whatever is beyond a limit, but only once they hold the whole file. These
// skim a large file first, and so refuse it in little time and memory. They pass any other file.

namespace invar2d::harness {

void skim_scenario_for_limits(const std::string& path);
/// `layer` is the name or path of the one that is wanted, or empty for any.
void skim_tiled_map_for_limits(const std::string& path, std::string_view layer);

}  // namespace invar2d::harness
