#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/json.hpp"

// Results go to standard output; progress and messages go to standard error.

namespace invar2d::harness {

/// A full disk or a closed pipe throws.
void print(std::string_view text);
void print_json(const Json& value);
/// One line on standard error.
void note(std::string_view line);
void warn(std::string_view line);

/// Whether standard output is a terminal that wants colour (see no-color.org).
[[nodiscard]] bool use_colour();

/// A bar with the time left, on a terminal only, and only once the work has taken a second.
/// For one thread at a time.
class Progress {
 public:
  Progress(const std::string& label, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Reads the clock at most, so it may be called often.
  void update(std::uint64_t done);
  /// Wipes the bar, so that other text can be printed. The next `update` may draw it again.
  void clear();

 private:
  std::string label_;
  std::uint64_t total_;
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point began_;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace invar2d::harness
