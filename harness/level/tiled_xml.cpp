#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"
#include "level/tile_data.hpp"
#include "level/tiled_node.hpp"

namespace invar2d::harness::levels {
namespace {

/// With the members of its classes, one deep.
void add_xml_properties(const XmlElement& owner, const std::string& prefix,
                        Properties& properties) {
  for (const XmlElement* each = owner.child("properties").first_child; each != nullptr;
       each = each->next_sibling) {
    if (each->tag != "property") {
      continue;
    }
    const std::string name = prefix + std::string(each->attribute("name").value_or(""));
    properties[name] = each->attribute("value").value_or(
        trimmed(each->text).empty() ? std::string_view() : each->text);
    if (prefix.empty()) {
      add_xml_properties(*each, name + ".", properties);
    }
  }
}

class XmlNode final : public TiledNode {
 public:
  XmlNode(std::shared_ptr<const XmlDocument> file, const XmlElement& node)
      : file_(std::move(file)), node_(node) {}

  [[nodiscard]] const std::string& file() const override { return file_->file(); }

  [[nodiscard]] Origin origin(const char* attribute) const override {
    return {[file = file_, &node = node_, attribute](std::string_view complaint) {
      const std::string subject = attribute != nullptr
                                      ? fmt::format("{} of <{}>", attribute, node.tag)
                                      : fmt::format("<{}>", node.tag);
      return InputError(
          file->place_of(node.offset),
          fmt::format("{}{}{}", subject, complaint.starts_with(':') ? "" : " ", complaint));
    }};
  }

  [[nodiscard]] std::string type() const override {
    return std::string(node_.tag == "layer" ? "tilelayer" : node_.tag);
  }

  [[nodiscard]] std::optional<std::string> attribute(const char* name) const override {
    return std::optional<std::string>(node_.attribute(name));
  }

  [[nodiscard]] bool has_mark(const char* name) const override {
    if (std::string_view(name) != "chunks") {
      return node_.child(name).exists();
    }
    // An empty layer of an infinite map has no chunk to show for it.
    const XmlElement& data = node_.child("data");
    const std::optional<std::string_view> infinite = file_->root().attribute("infinite");
    return data.child("chunk").exists() ||
           (data.first_child == nullptr && trimmed(data.text).empty() &&
            (infinite == "1" || infinite == "true"));
  }

  [[nodiscard]] Pointer child(const char* name) const override {
    const XmlElement& found = node_.child(name);
    return found.exists() ? std::make_shared<XmlNode>(file_, found) : nullptr;
  }

  void for_each(List list, const std::function<void(const Pointer&)>& visit) const override {
    static constexpr std::array<std::string_view, 5> tags{"layer", "tileset", "tile", "object",
                                                          "chunk"};
    const XmlElement& owner = list == List::chunks ? node_.child("data") : node_;
    for (const XmlElement* each = owner.first_child; each != nullptr; each = each->next_sibling) {
      const std::string_view tag = each->tag;
      if (tag == tags[static_cast<std::size_t>(list)] ||
          (list == List::layers &&
           (tag == "objectgroup" || tag == "group" || tag == "imagelayer"))) {
        visit(std::make_shared<XmlNode>(file_, *each));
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
    if (encoding == "csv") {
      tiles.add_list(data.node_.text);
    } else if (encoding == "base64") {
      tiles.add_base64(data.node_.text, packing->text("compression"));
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
  std::shared_ptr<const XmlDocument> file_;
  const XmlElement& node_;
};

}  // namespace

TiledNode::Pointer parse_tiled_xml(std::string text, const std::string& file) {
  // Each costs some 100 bytes once it is parsed.
  constexpr std::ptrdiff_t most_marks = 5'000'000;
  if (std::count(text.begin(), text.end(), '<') > most_marks ||
      std::count(text.begin(), text.end(), '=') > 2 * most_marks) {
    throw InputError({file},
                     fmt::format("has more than the limit of {} tags or {} attributes; in Tiled, "
                                 "set the Tile Layer Format to CSV or Base64",
                                 most_marks, 2 * most_marks));
  }
  const auto parsed = std::make_shared<const XmlDocument>(std::move(text), file);
  return std::make_shared<XmlNode>(parsed, parsed->root());
}

}  // namespace invar2d::harness::levels
