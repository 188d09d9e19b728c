#include "level/level.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/numbers.hpp"
#include "io/text.hpp"

namespace invar2d::harness::levels {

Origin origin_of(const Value& value, std::shared_ptr<const Document> document) {
  return {[value, document = std::move(document)](std::string_view complaint) {
    try {
      value.fail(complaint);
    } catch (const InputError& error) {
      return error;
    }
  }};
}

const Properties::value_type* find_property(const Properties& properties, std::string_view name) {
  auto found = properties.find(std::string(name));
  if (found == properties.end()) {
    found = std::find_if(properties.begin(), properties.end(),
                         [&](const auto& each) { return same_ignoring_case(each.first, name); });
  }
  return found != properties.end() ? &*found : nullptr;
}

std::optional<bool> truth_of(std::string_view value) {
  const std::string word = lower_case(trimmed(value));
  if (word == "true" || word == "false") {
    return word == "true";
  }
  const std::optional<double> number = parse_number(word);
  return number ? std::optional(*number != 0) : std::nullopt;
}

void CellBlock::cover(const CellBlock& other) {
  if (columns == 0 || rows == 0) {
    *this = other;
  } else if (other.columns > 0 && other.rows > 0) {
    const std::int64_t left = std::min(column, other.column);
    const std::int64_t top = std::min(row, other.row);
    *this = {left, top, std::max(column + columns, other.column + other.columns) - left,
             std::max(row + rows, other.row + other.rows) - top};
  }
}

void CellBlock::check_size(const Origin& origin) const {
  if (static_cast<double>(columns) * static_cast<double>(rows) > max_tiles) {
    origin.fail(fmt::format("spans {} by {} tiles; the limit is {}", columns, rows, max_tiles));
  }
}

}  // namespace invar2d::harness::levels
