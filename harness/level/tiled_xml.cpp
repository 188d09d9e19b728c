#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/tile_data.hpp"
#include "level/tiled_node.hpp"

// pugixml skips a DOCTYPE, so it expands no entity and opens no other file.

namespace invar2d::harness::levels {
namespace {

struct XmlFile {
  std::string name;
  std::string text;
  pugi::xml_document document;

  [[nodiscard]] Place place_of(std::ptrdiff_t offset) const {
    const std::string_view before = std::string_view(text).substr(
        0, static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return {
        name, 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
        1 + static_cast<std::size_t>(std::count_if(line.begin(), line.end(), starts_character))};
  }
};

/// With the members of its classes, one deep.
void add_xml_properties(pugi::xml_node owner, const std::string& prefix, Properties& properties) {
  for (const pugi::xml_node property : owner.child("properties").children("property")) {
    const std::string name = prefix + property.attribute("name").value();
    properties[name] = property.attribute("value").as_string(property.child_value());
    if (prefix.empty()) {
      add_xml_properties(property, name + ".", properties);
    }
  }
}

class XmlNode final : public TiledNode {
 public:
  XmlNode(std::shared_ptr<const XmlFile> file, pugi::xml_node node)
      : file_(std::move(file)), node_(node) {}

  [[nodiscard]] const std::string& file() const override { return file_->name; }

  [[nodiscard]] Origin origin(const char* attribute) const override {
    return {[file = file_, node = node_, attribute](std::string_view complaint) {
      const std::string subject = attribute != nullptr
                                      ? fmt::format("{} of <{}>", attribute, node.name())
                                      : fmt::format("<{}>", node.name());
      return InputError(
          file->place_of(node.offset_debug() - 1),
          fmt::format("{}{}{}", subject, complaint.starts_with(':') ? "" : " ", complaint));
    }};
  }

  [[nodiscard]] std::string type() const override {
    const std::string tag = node_.name();
    return tag == "layer" ? "tilelayer" : tag;
  }

  [[nodiscard]] std::optional<std::string> attribute(const char* name) const override {
    const pugi::xml_attribute found = node_.attribute(name);
    return found.empty() ? std::nullopt : std::optional<std::string>(found.value());
  }

  [[nodiscard]] bool has_mark(const char* name) const override {
    if (std::string_view(name) != "chunks") {
      return !node_.child(name).empty();
    }
    // An empty layer of an infinite map has no chunk to show for it.
    const pugi::xml_node data = node_.child("data");
    return !data.child("chunk").empty() ||
           (data.first_child().empty() &&
            file_->document.document_element().attribute("infinite").as_bool());
  }

  [[nodiscard]] Pointer child(const char* name) const override {
    const pugi::xml_node found = node_.child(name);
    return found.empty() ? nullptr : std::make_shared<XmlNode>(file_, found);
  }

  void for_each(List list, const std::function<void(const Pointer&)>& visit) const override {
    static constexpr std::array<std::string_view, 5> tags{"layer", "tileset", "tile", "object",
                                                          "chunk"};
    for (const pugi::xml_node each : list == List::chunks ? node_.child("data") : node_) {
      const std::string_view tag = each.name();
      if (tag == tags[static_cast<std::size_t>(list)] ||
          (list == List::layers &&
           (tag == "objectgroup" || tag == "group" || tag == "imagelayer"))) {
        visit(std::make_shared<XmlNode>(file_, each));
      }
    }
  }

  [[nodiscard]] Properties properties() const override {
    Properties properties;
    add_xml_properties(node_, "", properties);
    return properties;
  }

  [[nodiscard]] std::vector<Vec2> points(const char* name) const override {
    const XmlNode shape(file_, node_.child(name));
    std::vector<Vec2> points;
    std::istringstream pairs(shape.text("points"));
    for (std::string pair; pairs >> pair;) {
      const std::size_t comma = std::min(pair.find(','), pair.size() - 1);
      const std::optional<double> x = parse_number(pair.substr(0, comma));
      const std::optional<double> y = parse_number(pair.substr(comma + 1));
      if (!x || !y) {
        shape.origin("points").fail("has " + in_quotes(pair) + ", which is no pair x,y");
      }
      points.emplace_back(*x, *y);
    }
    return points;
  }

  void read_tiles(const TiledNode& layer, const CellBlock& block,
                  const RunVisitor& visit) const override {
    const Pointer packing = layer.child("data");
    if (!packing) {
      layer.origin(nullptr).fail("has no <data>");
    }
    const XmlNode data(file_, &layer == this ? node_.child("data") : node_);
    TileWriter tiles(block, data.origin(nullptr), visit);
    const std::string encoding = lower_case(packing->text("encoding"));
    std::string content;
    for (const pugi::xml_node piece : data.node_) {
      content += piece.value();
    }
    if (encoding == "csv") {
      tiles.add_list(content);
    } else if (encoding == "base64") {
      tiles.add_base64(std::move(content), packing->text("compression"));
    } else if (encoding.empty()) {
      data.for_each(List::tiles, [&](const Pointer& tile) {
        tiles.add_tile(tile->attribute("gid")
                           ? static_cast<std::uint32_t>(tile->whole("gid", 0, UINT32_MAX))
                           : 0);
      });
    } else {
      packing->origin("encoding")
          .fail("is " + in_quotes(encoding) + "; the choices are csv and base64");
    }
    tiles.finish();
  }

 private:
  std::shared_ptr<const XmlFile> file_;
  pugi::xml_node node_;
};

}  // namespace

TiledNode::Pointer parse_tiled_xml(std::string text, const std::string& file) {
  // Each costs some 60 bytes once it is parsed.
  constexpr std::ptrdiff_t most_marks = 5'000'000;
  if (std::count(text.begin(), text.end(), '<') > most_marks ||
      std::count(text.begin(), text.end(), '=') > 2 * most_marks) {
    throw InputError({file},
                     fmt::format("has more than the limit of {} tags or {} attributes; in Tiled, "
                                 "set the Tile Layer Format to CSV or Base64",
                                 most_marks, 2 * most_marks));
  }
  const auto parsed = std::make_shared<XmlFile>();
  parsed->name = file;
  parsed->text = std::move(text);
  const pugi::xml_parse_result result = parsed->document.load_buffer(
      parsed->text.data(), parsed->text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const bool is_cut = static_cast<std::size_t>(result.offset) + 1 >= parsed->text.size();
    throw InputError(parsed->place_of(result.offset),
                     fmt::format("the XML is {}: {}", is_cut ? "cut short" : "damaged",
                                 lower_case(result.description())));
  }
  const pugi::xml_node root = parsed->document.document_element();
  if (const pugi::xml_node second = root.next_sibling(); second.type() == pugi::node_element) {
    XmlNode(parsed, second).origin(nullptr).fail("follows the end of the document");
  }
  return std::make_shared<XmlNode>(parsed, root);
}

}  // namespace invar2d::harness::levels
