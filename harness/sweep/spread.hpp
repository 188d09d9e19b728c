#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace invar2d::harness {

/// A histogram of any number of values in constant memory. It does not depend on the order in
/// which they come, so shards add up to just what one sweep gives.
class Spread {
 public:
  static constexpr std::size_t max_bins = 256;

  /// Both ends are values that were added. With few distinct values, each has its own bin.
  struct Bin {
    double low = 0;
    double high = 0;
    std::uint64_t count = 0;
  };

  /// Leaves out NaN and infinity.
  void add(double value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// In rising order.
  [[nodiscard]] std::vector<Bin> bins() const;
  /// The value that `share` of all are at or below, to within its bin. NaN if there are none.
  [[nodiscard]] double quantile(double share) const;

 private:
  void halve_resolution();

  std::map<std::uint64_t, Bin> bins_;  ///< by the leading bits of their values
  unsigned dropped_bits_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace invar2d::harness
