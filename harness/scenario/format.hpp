#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "io/document.hpp"
#include "io/json.hpp"

// One description of the scenario's keys. The checks with their messages, the plain form of a
// document and the JSON Schema all come from it.

namespace invar2d::harness {

struct Key;

struct Format {
  enum class Kind : std::uint8_t {
    anything,
    number,
    whole,
    boolean,
    text,
    choice,     ///< one of `words`
    time_step,  ///< a number or a fraction
    list,       ///< of `parts[0]`
    map,        ///< any keys, each with a `parts[0]`
    record,     ///< `keys`
    either,     ///< `parts[0]` or `parts[1]`
  };

  Kind kind = Kind::anything;
  /// What the schema calls a format that is used in many places.
  std::string name;
  /// The range of a number, or of the length of a list.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool above_low = false;
  bool below_high = false;
  /// What messages call the items of a list.
  std::string items = "items";
  std::vector<Format> parts;
  std::vector<Key> keys;
  std::vector<std::string> words;  ///< the choices, or the names of the keys
  bool other_keys = false;         ///< whether a record may have more keys than `keys`
  bool varies = false;             ///< any number within may be {"between": [low, high]}
  bool is_population = false;
};

struct Key {
  std::string name;
  Format format;
  std::string help;
  bool required = false;
};

[[nodiscard]] const Format& scenario_format();
/// The format of one key of a record, or of the items of a list of such records.
[[nodiscard]] const Format& format_of(const Format& record, std::string_view key);

/// Which side of an `either` the value was meant for.
[[nodiscard]] const Format& meant_part(const Value& value, const Format& either);
/// Throws at the first value that does not fit.
void check_format(const Value& value, const Format& format, bool varies = false);
/// A checked value in its plain form: keys in the table's order, no nulls, nothing quoted.
[[nodiscard]] Json plain_json(const Value& value, const Format& format);
/// A number that prints without ".0" if it is whole.
[[nodiscard]] Json plain_number(double number);
[[nodiscard]] double read_time_step(const Value& value);

/// Each of `games` has the name of a game, and the record of its parameters.
[[nodiscard]] Json scenario_schema(std::span<const Key> games);

}  // namespace invar2d::harness
