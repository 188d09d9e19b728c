#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace invar2d::harness {

/// As a POSIX shell matches names, on every system: with *, ?, [...] and a backslash before any of
/// them. Both are UTF-8.
[[nodiscard]] bool matches_glob(std::string_view glob, std::string_view name);

/// For Windows, whose shells leave this to the program. A * or ? in the last part of the path
/// matches names in any letter case. A path that matches nothing stays as it is.
[[nodiscard]] std::vector<std::string> expanded_wildcards(const std::string& path);

}  // namespace invar2d::harness
