#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/json.hpp"

// Results go to standard output; progress and messages go to standard error.

namespace invar2d::harness {

/// Where a command's result goes. A full disk or a closed pipe throws.
class Console {
 public:
  /// With `json`, standard output takes one JSON object and nothing else.
  explicit Console(bool json);
  /// Keeps the result in both forms, and leaves standard output alone.
  Console(Json& json, std::string& text);

  [[nodiscard]] bool json() const { return json_; }
  /// Whether text goes to a terminal that wants colour (see no-color.org).
  [[nodiscard]] bool colour() const;
  /// An output file has taken standard output, so text goes to standard error from now on.
  void yield_standard_output() { yielded_ = true; }

  /// The result, in the form that was asked for.
  void show(const Json& json, std::string_view text);
  /// Text that has no other form.
  void print(std::string_view text);
  /// Why there is no result. With `json`, that is the object too, unless there has been one.
  void show_error(const std::string& message) const;

 private:
  bool json_;
  bool yielded_ = false;
  bool printed_ = false;
  Json* kept_json_ = nullptr;
  std::string* kept_text_ = nullptr;
};

/// One line on standard error.
void note(std::string_view line);
void warn(std::string_view line);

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
