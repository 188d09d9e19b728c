#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace invar2d::harness {

/// Where in the user's input something stands. Lines and columns count from 1; 0 is unknown.
struct Place {
  std::string file;  ///< or the flag that gave the value
  std::size_t line = 0;
  std::size_t column = 0;
};

/// "file:line:column", without the parts that are unknown.
[[nodiscard]] std::string to_string(const Place& place);

/// Bad input or usage: exit 2. `what()` is "file:line:column: cause".
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : InputError(Place{}, cause) {}
  InputError(Place place, std::string cause);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Place place_;
  std::string cause_;
};

/// An output could not be written: exit 3.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace invar2d::harness
