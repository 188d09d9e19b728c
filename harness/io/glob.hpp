#pragma once

#include <string_view>

namespace invar2d::harness {

/// As a POSIX shell matches names, on every system: with *, ?, [...] and a backslash before any of
/// them. Both are UTF-8.
[[nodiscard]] bool matches_glob(std::string_view glob, std::string_view name);

}  // namespace invar2d::harness
