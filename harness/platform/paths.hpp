#pragma once

#include <filesystem>
#include <string>

namespace invar2d::harness {

/// The only way from text to a path. On Windows a path's own constructor may take UTF-8 for
/// another encoding.
[[nodiscard]] std::filesystem::path as_path(const std::string& text);

}  // namespace invar2d::harness
