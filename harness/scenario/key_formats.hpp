#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenario/format.hpp"

// The words in which the tables of keys are written.

namespace invar2d::harness::keys {

using Kind = Format::Kind;

inline constexpr bool required = true;

inline Format number() { return {.kind = Kind::number}; }
inline Format non_negative() { return {.kind = Kind::number, .low = 0}; }
inline Format positive() { return {.kind = Kind::number, .low = 0, .above_low = true}; }
inline Format whole(double low, double high) {
  return {.kind = Kind::whole, .low = low, .high = high};
}
inline Format whole() { return {.kind = Kind::whole, .low = 0}; }
inline Format boolean() { return {.kind = Kind::boolean}; }
inline Format text() { return {.kind = Kind::text}; }

inline Format choice(std::vector<std::string> words) {
  return {.kind = Kind::choice, .words = std::move(words)};
}

inline Format either(const Format& first, const Format& second) {
  return {.kind = Kind::either, .parts = {first, second}};
}

inline Format list(const Format& item) { return {.kind = Kind::list, .parts = {item}}; }

inline Format list(const Format& item, double fewest, double most, std::string items) {
  return {
      .kind = Kind::list, .low = fewest, .high = most, .items = std::move(items), .parts = {item}};
}

inline Format two(const Format& item, std::string items = "numbers") {
  return list(item, 2, 2, std::move(items));
}

inline Format vector() { return two(number()); }

inline Format record(std::vector<Key> all, std::string name = "") {
  Format format{.kind = Kind::record, .name = std::move(name), .keys = std::move(all)};
  for (const Key& key : format.keys) {
    format.words.push_back(key.name);
  }
  return format;
}

}  // namespace invar2d::harness::keys
