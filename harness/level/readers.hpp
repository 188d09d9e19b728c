#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "level/level.hpp"

// From files to a `Level`. Each reader takes decoded text, and finds other files beside `file`.

namespace invar2d::harness::levels {

/// A map as XML or as JSON.
[[nodiscard]] Level read_tiled(std::string text, const std::string& file);
[[nodiscard]] Level read_csv_layer(std::string text, const std::string& file);
/// `choice` holds the level's name. It may be no value if the project has only one.
[[nodiscard]] Level read_ldtk(std::string text, const std::string& file, const Value& choice);
[[nodiscard]] std::vector<std::string> ldtk_level_names(std::string text, const std::string& file);

/// Which editor saved this, if any. Tilesets, templates and worlds count as Tiled's.
[[nodiscard]] std::optional<Level::Format> format_of_document(const Value& root);
[[nodiscard]] std::optional<Level::Format> format_of_text(std::string_view text);
/// Nothing also if it cannot be read.
[[nodiscard]] std::optional<Level::Format> format_of_file(const std::string& path);
/// Whatever Tiled saves or exports.
[[nodiscard]] Level read_tiled_file(const std::string& path);

/// Where a file is that another names, as on Windows or not.
[[nodiscard]] std::string path_beside(const std::string& file, std::string name);
/// A pipe or a device is no file, as reading it may never end.
[[nodiscard]] bool is_plain_file(const std::string& path);

}  // namespace invar2d::harness::levels
