#include "level/tiled_node.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness::levels {
namespace {

double required_number(const TiledNode& node, const char* name) {
  const std::optional<double> value = node.number(name);
  if (!value) {
    node.origin(nullptr).fail("needs " + in_quotes(name));
  }
  return *value;
}

}  // namespace

std::optional<double> TiledNode::number(const char* name) const {
  const std::optional<std::string> written = attribute(name);
  const std::optional<double> value = written ? parse_number(*written) : std::nullopt;
  if (written && !value) {
    origin(name).fail("is " + in_quotes(*written) + ", but must be a number");
  }
  return value;
}

double TiledNode::positive(const char* name) const {
  const double value = required_number(*this, name);
  if (value <= 0) {
    origin(name).fail("must be above 0");
  }
  return value;
}

std::int64_t TiledNode::whole(const char* name, double least, double most) const {
  const double value = required_number(*this, name);
  if (value != std::floor(value) || value < least || value > most) {
    origin(name).fail(
        fmt::format("must be a whole number from {:.0f} to the limit of {:.0f}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

bool is_xml(std::string_view text) { return trimmed(text).starts_with('<'); }

TiledNode::Pointer parse_tiled(std::string text, const std::string& file) {
  if (trimmed(text).empty()) {
    throw InputError({file}, "the file is empty");
  }
  return is_xml(text) ? parse_tiled_xml(std::move(text), file)
                      : parse_tiled_json(std::move(text), file);
}

}  // namespace invar2d::harness::levels
