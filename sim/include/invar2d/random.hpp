#pragma once

#include <cstdint>
#include <string_view>

namespace invar2d {

/// A Philox4x32-10 stream. Streams of different purposes are independent, so drawing from one
/// never shifts another. The three fields are its whole state.
struct Random {
  std::uint64_t seed = 0;
  std::uint64_t purpose = 0;
  std::uint64_t draws = 0;

  [[nodiscard]] static Random stream(std::uint64_t seed, std::string_view purpose);

  /// 64 random bits. All other draws are made of these.
  std::uint64_t bits();
  /// Uniform in [0, 1).
  double unit();
  /// Uniform from `low` to `high`.
  double between(double low, double high);
  /// Uniform over the whole numbers from `low` to `high`, both included. Throws `Error` if there
  /// are none.
  std::int64_t integer(std::int64_t low, std::int64_t high);
  /// Uniform in [0, 2π).
  double angle();

  bool operator==(const Random&) const = default;
};

}  // namespace invar2d
