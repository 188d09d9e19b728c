#include "scenario/format.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/fields.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

std::string range_text(const Format& format) {
  const std::string low = (format.above_low ? "above " : "at least ") + number_text(format.low);
  const std::string high = (format.below_high ? "below " : "at most ") + number_text(format.high);
  if (!std::isfinite(format.low) || !std::isfinite(format.high)) {
    return std::isfinite(format.low) ? low : high;
  }
  return format.above_low || format.below_high
             ? low + " and " + high
             : fmt::format("from {} to {}", format.low, format.high);
}

void check_number(const Value& value, const Format& format) {
  const double number = value.number();
  if (number < format.low || number > format.high || (format.above_low && number == format.low) ||
      (format.below_high && number == format.high)) {
    value.fail(fmt::format("must be {}, not {}", range_text(format), number));
  }
  if (format.kind == Format::Kind::whole && number >= 0) {
    (void)value.whole();
  } else if (format.kind == Format::Kind::whole && number != std::floor(number)) {
    value.fail(fmt::format("must be a whole number, not {}", number));
  }
}

void check_between(const Value& value, const Format& format) {
  static const std::vector<std::string> only_key{"between"};
  value.allow_keys(only_key);
  const Value ends = value.at("between");
  if (ends.size() != 2) {
    ends.fail("must be a list of two numbers: [low, high]");
  }
  std::vector<double> numbers;
  for (const Value end : ends.items()) {
    check_number(end, format);
    numbers.push_back(end.number());
  }
  if (numbers[0] > numbers[1]) {
    ends.fail("must have the lower number first");
  }
  if (!std::isfinite(numbers[1] - numbers[0])) {
    ends.fail("is too wide a range");
  }
}

void check_list(const Value& value, const Format& format, bool varies) {
  if (format.low == format.high && value.kind() != Value::Kind::list) {
    value.fail(
        fmt::format("must be a list of {} {}, in square brackets", format.low, format.items));
  }
  const auto size = static_cast<double>(value.size());
  if (size < format.low || size > format.high) {
    const char* const bound = format.low == format.high ? ""
                              : size < format.low       ? "at least "
                                                        : "at most ";
    value.fail(fmt::format("must have {}{} {}, not {}", bound,
                           size < format.low ? format.low : format.high, format.items, size));
  }
  for (const Value item : value.items()) {
    check_format(item, format.parts[0], varies);
  }
}

std::vector<std::string> keys_of(const Value& value) {
  std::vector<std::string> names;
  for (const Member& member : value.members()) {
    names.push_back(lower_case(trimmed(member.key)));
  }
  return names;
}

bool takes_number(const Format& format) {
  using Kind = Format::Kind;
  return format.kind == Kind::either
             ? takes_number(format.parts[0]) || takes_number(format.parts[1])
             : format.kind == Kind::number || format.kind == Kind::whole ||
                   format.kind == Kind::time_step || format.kind == Kind::anything;
}

/// Programs write null for NaN, so in a file a null number must not pass for its default. An
/// override, which has no line, may take a number away like that.
void refuse_null_numbers(const Value& value, const Format& format) {
  for (const Member& member : value.members()) {
    if (member.value.kind() == Value::Kind::null &&
        takes_number(format_of(format, lower_case(trimmed(member.key)))) &&
        member.value.place().line != 0) {
      member.value.fail("is null; give it a value, or leave the key out for its default");
    }
  }
}

void check_record(const Value& value, const Format& format, bool varies) {
  const ObjectFields fields(value);
  if (format.is_population) {
    fields.refuse({"position"}, "is drawn for each member; say where they go with \"region\"");
  }
  if (format.other_keys) {
    constexpr std::size_t most_keys = 1000;
    const std::vector<std::string> names = keys_of(value);
    if (names.size() > most_keys) {
      value.fail(fmt::format("has more than {} keys", most_keys));
    }
    value.allow_keys(names);
  } else {
    value.allow_keys(format.words);
    refuse_null_numbers(value, format);
  }
  for (const Key& key : format.keys) {
    if (const Value member = fields[key.name]) {
      check_format(member, key.format, varies || format.varies);
    } else if (key.required) {
      value.fail("needs the key " + in_quotes(key.name));
    }
  }
}

Json plain_record(const Value& value, const Format& format) {
  const ObjectFields fields(value);
  Json record = Json::object();
  for (const Key& key : format.keys) {
    if (const Value member = fields[key.name]) {
      record[key.name] = plain_json(member, key.format);
    }
  }
  for (const Member& member : fields.members()) {
    if (format.other_keys && !record.contains(member.key)) {
      record[member.key] = member.value.to_json();
    }
  }
  return record;
}

Json plain_list(const Value& value, const Format& item_format) {
  Json list = Json::array();
  for (const Value item : value.items()) {
    list.push_back(plain_json(item, item_format));
  }
  return list;
}

Json plain_map(const Value& value, const Format& item_format) {
  Json::object_t map;
  for (const Member& member : value.members()) {
    if (member.value.kind() != Value::Kind::null) {
      map.emplace_back(member.key, plain_json(member.value, item_format));
    }
  }
  return map;
}

}  // namespace

const Format& meant_part(const Value& value, const Format& either) {
  const Value::Kind kind = value.kind();
  const Format& first = either.parts[0];
  const Format& second = either.parts[1];
  if (second.kind == Format::Kind::list && first.kind != Format::Kind::choice) {
    return kind == Value::Kind::list ? second : first;
  }
  const bool is_structured =
      second.kind == Format::Kind::list || second.kind == Format::Kind::record;
  return kind != Value::Kind::text || (!is_structured && parse_number(value.text())) ? second
                                                                                     : first;
}

double read_time_step(const Value& value) {
  const std::string text = value.kind() == Value::Kind::text ? value.text() : "";
  const std::size_t slash = text.find('/');
  const double step = slash == std::string::npos
                          ? value.number()
                          : parse_typed_number(text.substr(0, slash)).value_or(0) /
                                parse_typed_number(text.substr(slash + 1)).value_or(0);
  if (!(step > 0) || !std::isfinite(step)) {
    value.fail("must be above 0, as a number or a fraction such as \"1/60\"");
  }
  return step;
}

void check_format(const Value& value, const Format& format, bool varies) {
  switch (format.kind) {
    case Format::Kind::anything:
      return;
    case Format::Kind::number:
    case Format::Kind::whole:
      if (value.kind() == Value::Kind::object && !varies && value.find("between")) {
        value.fail("must be a number; only bodies, populations and the script take \"between\"");
      }
      return varies && value.kind() == Value::Kind::object ? check_between(value, format)
                                                           : check_number(value, format);
    case Format::Kind::boolean:
      return (void)value.boolean();
    case Format::Kind::text:
      // A row of tiles may be too long to copy.
      return value.kind() == Value::Kind::text ? void() : (void)value.text();
    case Format::Kind::choice:
      return (void)value.choice(format.words);
    case Format::Kind::time_step:
      return (void)read_time_step(value);
    case Format::Kind::list:
      return check_list(value, format, varies);
    case Format::Kind::map:
      for (const Member& member : value.members()) {
        if (member.value.kind() != Value::Kind::null) {
          check_format(member.value, format.parts[0], varies);
        }
      }
      return;
    case Format::Kind::record:
      return check_record(value, format, varies);
    case Format::Kind::either:
      return check_format(value, meant_part(value, format), varies);
  }
}

Json plain_number(double number) {
  const bool whole = number == std::floor(number) && std::abs(number) < 0x1p53 &&
                     !(number == 0 && std::signbit(number));
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json plain_json(const Value& value, const Format& format) {
  switch (format.kind) {
    case Format::Kind::number:
    case Format::Kind::whole:
      if (value.kind() == Value::Kind::object) {
        return Json::object({{"between", plain_list(value.at("between"), format)}});
      }
      return format.kind == Format::Kind::whole ? Json(value.whole())
                                                : plain_number(value.number());
    case Format::Kind::boolean:
      return value.boolean();
    case Format::Kind::text:
      return value.text();
    case Format::Kind::choice:
      return format.words[value.choice(format.words)];
    case Format::Kind::time_step:
      return value.source().find('/') == std::string_view::npos
                 ? plain_number(read_time_step(value))
                 : Json(value.text());
    case Format::Kind::list:
      return plain_list(value, format.parts[0]);
    case Format::Kind::map:
      return plain_map(value, format.parts[0]);
    case Format::Kind::record:
      return plain_record(value, format);
    case Format::Kind::either:
      return plain_json(value, meant_part(value, format));
    case Format::Kind::anything:
      break;
  }
  return value.to_json();
}

}  // namespace invar2d::harness
