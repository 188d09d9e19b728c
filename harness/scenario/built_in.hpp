#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d::harness {

/// The stems of the files under scenarios/, but for scenarios/faults/. Sorted.
[[nodiscard]] std::vector<std::string> built_in_names();
/// The name matches in any letter case.
[[nodiscard]] std::optional<std::string_view> built_in_text(std::string_view name);

}  // namespace invar2d::harness
