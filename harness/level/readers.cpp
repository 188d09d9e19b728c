#include "level/readers.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/fields.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness::levels {
namespace {

std::string ending_of(const std::string& path) {
  return lower_case(as_path(path).extension().string());
}

/// Unlike a trace, a layer has no header.
bool starts_with_tiles(std::string_view line) {
  return line.find_first_of("0123456789") != std::string_view::npos &&
         line.find_first_not_of("0123456789-,;\t \"") == std::string_view::npos;
}

}  // namespace

std::optional<Level::Format> format_of_document(const Value& root) {
  if (root.kind() != Value::Kind::object) {
    return std::nullopt;
  }
  const ObjectFields fields(root);
  if (fields["__header__"] || fields["jsonversion"] || fields["layerinstances"]) {
    return Level::Format::ldtk;
  }
  const Value type = fields["type"];
  const std::string kind = type && type.kind() == Value::Kind::text ? fields.word("type") : "";
  const bool is_tiled = fields["tiledversion"] || kind == "map" || kind == "tileset" ||
                        (kind == "template" && fields["object"]) ||
                        (kind == "world" && fields["maps"]) ||
                        (fields["tilewidth"] && fields["tileheight"]);
  return is_tiled ? std::optional(Level::Format::tiled_json) : std::nullopt;
}

std::optional<Level::Format> format_of_text(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('<') && text.find("<map") != std::string_view::npos) {
    return Level::Format::tiled_xml;
  }
  const std::size_t end = text.find('\n');
  const bool is_layer = end != std::string_view::npos && starts_with_tiles(text.substr(0, end));
  return is_layer ? std::optional(Level::Format::csv) : std::nullopt;
}

std::optional<Level::Format> format_of_file(const std::string& path) {
  const std::string ending = ending_of(path);
  if (!is_plain_file(path)) {
    return std::nullopt;
  }
  if (ending == ".tmx" || ending == ".tmj" || ending == ".ldtk" || ending == ".ldtkl") {
    return ending == ".tmx"   ? Level::Format::tiled_xml
           : ending == ".tmj" ? Level::Format::tiled_json
                              : Level::Format::ldtk;
  }
  try {
    if (ending == ".json") {
      return format_of_document(Document(read_text(path), path).root());
    }
    // A trace may be of any size.
    LineReader lines(path);
    std::string_view first;
    return ending == ".xml" ? format_of_text(read_text(path))
           : ending == ".csv" && lines.next(first) && starts_with_tiles(first)
               ? std::optional(Level::Format::csv)
               : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Level read_tiled_file(const std::string& path) {
  std::string text = read_text(path);
  const std::string_view content = trimmed(text);
  const bool is_table = (ending_of(path) == ".csv" && !content.starts_with('{')) ||
                        format_of_text(content) == Level::Format::csv;
  return is_table ? read_csv_layer(std::move(text), path) : read_tiled(std::move(text), path);
}

std::string path_beside(const std::string& file, std::string name) {
  const std::filesystem::path folder = as_path(file == "/dev/stdin" ? "" : file).parent_path();
  std::error_code error;
  if (!std::filesystem::exists(folder / as_path(name), error)) {
    std::replace(name.begin(), name.end(), '\\', '/');
  }
  return (folder / as_path(name)).string();
}

bool is_plain_file(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(as_path(path), error);
}

}  // namespace invar2d::harness::levels
