#include "sweep/spread.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace invar2d::harness {
namespace {

/// Rises with the value.
std::uint64_t ordered_bits(double value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

void pour(const Spread::Bin& from, Spread::Bin& into) {
  into = into.count == 0 ? from
                         : Spread::Bin{std::min(from.low, into.low), std::max(from.high, into.high),
                                       from.count + into.count};
}

}  // namespace

void Spread::add(double value) {
  if (!std::isfinite(value)) {
    return;
  }
  value += 0.0;  // −0 becomes 0
  ++count_;
  pour({value, value, 1}, bins_[ordered_bits(value) >> dropped_bits_]);
  while (bins_.size() > max_bins) {
    halve_resolution();
  }
}

void Spread::halve_resolution() {
  ++dropped_bits_;
  for (const auto& [key, bin] : std::exchange(bins_, {})) {
    pour(bin, bins_[key >> 1U]);
  }
}

std::vector<Spread::Bin> Spread::bins() const {
  std::vector<Bin> all;
  all.reserve(bins_.size());
  for (const auto& [key, bin] : bins_) {
    all.push_back(bin);
  }
  return all;
}

double Spread::quantile(double share) const {
  double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  for (const auto& [key, bin] : bins_) {
    const auto count = static_cast<double>(bin.count);
    if (rank == count) {
      return bin.high;
    }
    if (rank < count) {
      return bin.low + (bin.high - bin.low) * ((rank - 1) / (count - 1));
    }
    rank -= count;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace invar2d::harness
