#pragma once

#include <array>
#include <cstdint>
#include <invar2d/random.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"
#include "scenario/format.hpp"

// {"between": [low, high]}. Each range has a random stream of its own, named after its owner and
// its place there, so no draw depends on another.

namespace invar2d::harness {

/// A number, or a range.
struct Draw {
  double low = 0;
  double high = 0;
  bool whole = false;
  Random stream;
  std::string pointer;  ///< a range's JSON pointer within its population

  [[nodiscard]] double at(std::uint64_t member) const;
};

/// The ranges of listed bodies and script entries, each drawn once.
class DrawnNumbers {
 public:
  /// Whether `value` has no range for sure. Far quicker than `draw`.
  [[nodiscard]] static bool lacks_ranges(const Value& value);
  /// Draws every range within `item`, whose JSON pointer in the document is `place`. Returns
  /// whether
  /// there was one.
  bool draw(const Value& item, const Format& format, const std::string& place, std::uint64_t seed,
            const std::string& owner);
  /// Puts the numbers in the place of their ranges, in the document's plain form.
  void spell_out(Json& document) const;

  /// Nothing for no value, and for a population's range.
  [[nodiscard]] std::optional<double> number(const Value& value) const;
  /// Nothing for no value. "$point" gives `trigger_point()`.
  [[nodiscard]] std::optional<Vec2> vector(const Value& value) const;

 private:
  struct Drawn {
    double number = 0;
    std::string pointer;
  };
  std::map<const char*, Drawn> drawn_;  ///< by where the range is in the text
};

struct Scenario;

/// Reads the numbers of one body or population, and names their streams after it.
struct DrawReader {
  const Scenario& scenario;
  std::string owner;
  std::vector<Draw> ranges;  ///< those met so far

  /// `value` may be no value, which gives `fallback`. `pointer` names a range's stream.
  [[nodiscard]] Draw read(const Value& value, std::string_view pointer, double fallback = 0,
                          bool whole = false);
  /// A list of two numbers.
  [[nodiscard]] std::array<Draw, 2> read_pair(const Value& pair, const std::string& pointer);
  [[nodiscard]] Random stream(std::string_view purpose) const;
};

}  // namespace invar2d::harness
