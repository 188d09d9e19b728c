#include "scenario/draws.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// Calls `visit(range, whole, pointer)` for each range within a checked value.
template <class Visit>
void for_each_range(const Value& value, const Format& format, const std::string& pointer,
                    const Visit& visit) {
  if (format.kind == Format::Kind::either) {
    for_each_range(value, meant_part(value, format), pointer, visit);
  } else if (format.kind == Format::Kind::list) {
    std::size_t index = 0;
    for (const Value item : value.items()) {
      for_each_range(item, format.parts[0], pointer + "/" + std::to_string(index++), visit);
    }
  } else if (format.kind == Format::Kind::record) {
    const ObjectFields fields(value);
    for (const Member& member : fields.members()) {
      for_each_range(member.value, format_of(format, member.key), pointer + "/" + member.key,
                     visit);
    }
  } else if (value.kind() == Value::Kind::object) {
    visit(value, format.kind == Format::Kind::whole, pointer);
  }
}

}  // namespace

double Draw::at(std::uint64_t member) const {
  if (low == high) {
    return low;
  }
  // A whole number may take more than one draw.
  Random random = stream;
  random.draws = member << 8U;
  return whole ? static_cast<double>(random.integer(static_cast<std::int64_t>(low),
                                                    static_cast<std::int64_t>(high)))
               : random.between(low, high);
}

bool DrawnNumbers::lacks_ranges(const Value& value) {
  // However "between" is spelled, it has one of these.
  return value.source().find_first_of("wW\\") == std::string_view::npos;
}

bool DrawnNumbers::draw(const Value& item, const Format& format, const std::string& place,
                        std::uint64_t seed, const std::string& owner) {
  const std::size_t before = drawn_.size();
  for_each_range(item, format, "", [&](const Value& range, bool whole, const std::string& pointer) {
    const Vec2 ends = read_vector(range.at("between"));
    if (whole && ends.y() > 0x1p53) {
      range.fail("is too wide a range; whole numbers are drawn up to 2^53");
    }
    const Draw once{ends.x(), ends.y(), whole, Random::stream(seed, owner + " " + pointer)};
    drawn_[range.source().data()] = {once.at(0), place + pointer};
  });
  return drawn_.size() > before;
}

void DrawnNumbers::spell_out(Json& document) const {
  for (const auto& [range, drawn] : drawn_) {
    document[Json::json_pointer(drawn.pointer)] = plain_number(drawn.number);
  }
}

std::optional<double> DrawnNumbers::number(const Value& value) const {
  if (!value) {
    return std::nullopt;
  }
  if (value.kind() != Value::Kind::object) {
    return value.number();
  }
  const auto found = drawn_.find(value.source().data());
  return found == drawn_.end() ? std::nullopt : std::optional(found->second.number);
}

std::optional<Vec2> DrawnNumbers::vector(const Value& value) const {
  if (!value) {
    return std::nullopt;
  }
  if (value.kind() == Value::Kind::text) {
    return trigger_point();
  }
  Value::Items item = value.items();
  const double x = number(*item).value_or(0);
  ++item;
  return Vec2(x, number(*item).value_or(0));
}

Random DrawReader::stream(std::string_view purpose) const {
  return Random::stream(scenario.world.seed, owner + " " + std::string(purpose));
}

Draw DrawReader::read(const Value& value, std::string_view pointer, double fallback, bool whole) {
  if (const std::optional<double> number = value ? scenario.drawn.number(value) : fallback) {
    return {*number, *number, whole};
  }
  const Vec2 ends = read_vector(value.at("between"));
  ranges.push_back({ends.x(), ends.y(), whole, stream(pointer), std::string(pointer)});
  return ranges.back();
}

std::array<Draw, 2> DrawReader::read_pair(const Value& pair, const std::string& pointer) {
  Value::Items item = pair.items();
  Draw first = read(*item, pointer + "/0");
  ++item;
  return {std::move(first), read(*item, pointer + "/1")};
}

}  // namespace invar2d::harness
