#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "io/document.hpp"

// A quick walk over a JSON file that holds one block of it at a time, to measure what is in it.

namespace invar2d::harness {

/// A value that the walk has just passed.
struct Skimmed {
  const Skimmed* outer = nullptr;  ///< the list or object around it, of which more is to come
  std::size_t depth = 0;           ///< 0 at the top level
  std::size_t line = 0;
  std::string key;                       ///< empty in a list
  Value::Kind kind = Value::Kind::null;  ///< every bare word counts as a number
  std::string text;                      ///< the start of a string or a number, without escapes
  std::uint64_t size = 0;                ///< its items, members or characters
  std::uint64_t longest_text = 0;        ///< the size of the longest string among its items

  [[nodiscard]] bool has_key(std::string_view wanted) const;
  /// Such as "bodies[2].shape".
  [[nodiscard]] std::string path() const;
};

/// Visits every member of an object, and every object, after all that is in it. Too deep a nesting
/// is an `InputError`. Other faults are left for `Document` to name: the walk ends at them, or
/// overlooks them if only a comma is amiss.
void skim_json(const std::string& path, const std::function<void(const Skimmed&)>& visit);

}  // namespace invar2d::harness
