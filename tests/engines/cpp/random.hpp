#pragma once

#include <cstddef>
#include <random>
#include <vector>

namespace games {

/// Uses no distribution of the library's, so that a seed sets up the same game in both languages.
class Random {
 public:
  explicit Random(int seed) : numbers_(seed) {
    numbers_.discard(2);  // A small seed's first numbers are small too.
  }

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(numbers_()) / std::minstd_rand::modulus);
  }

  int pick(const std::vector<int>& ids) {
    return ids.at(static_cast<std::size_t>(between(0, ids.size())));
  }

 private:
  std::minstd_rand numbers_;
};

}  // namespace games
