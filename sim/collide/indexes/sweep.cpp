#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <invar2d/settings.hpp>
#include <numeric>

#include "collide/indexes/indexes.hpp"
#include "collide/indexes/pair_search.hpp"
#include "collide/indexes/sample.hpp"

namespace invar2d::detail::indexes {
namespace {

/// Whether boxes lie more of their own lengths apart along x than along y. A vote, so that one far
/// box decides nothing.
bool spread_along_x(std::span<const Box> boxes) {
  int votes = 0;
  for (std::uint32_t k = 0; k < std::min<std::size_t>(boxes.size() / 2, 32); ++k) {
    const Box& a = sample_box(boxes, k);
    const Box& b = sample_box(boxes, 2 * k + 1);
    const double apart_x = std::abs(double{a.low_x} - b.low_x) * (height(a) + height(b));
    const double apart_y = std::abs(double{a.low_y} - b.low_y) * (width(a) + width(b));
    votes += apart_x >= apart_y ? 1 : -1;
  }
  return votes >= 0;
}

/// Bits that sort as the numbers do.
std::uint64_t ordered_bits(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  return (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
}

/// A radix sort on the upper halves. The lower halves must be in order already.
void sort_by_upper_half(std::vector<std::uint64_t>& keys, std::vector<std::uint64_t>& spare) {
  spare.resize(keys.size());
  if (keys.size() < 128) {
    std::sort(keys.begin(), keys.end());
    return;
  }
  for (unsigned shift = 32; shift < 64; shift += 8) {
    std::array<std::uint32_t, 256> next{};
    for (const std::uint64_t key : keys) {
      ++next[(key >> shift) & 255U];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const std::uint64_t key : keys) {
      spare[next[(key >> shift) & 255U]++] = key;
    }
    keys.swap(spare);
  }
}

/// Sorts the boxes by where they begin along one axis, and compares each with those that begin
/// before it ends. In a square world that is about √n of them.
class SweepIndex final : public BoxIndex {
 public:
  void build(std::span<const Box> boxes, const Tasks& tasks) override {
    kernels_ = &kernels_for(tasks.simd);
    along_x_ = spread_along_x(boxes);
    keys_.resize(boxes.size());
    for (std::size_t k = 0; k < boxes.size(); ++k) {
      keys_[k] = ordered_bits(low(boxes[k])) << 32U | k;
    }
    sort_by_upper_half(keys_, spare_keys_);
    columns_.resize(boxes.size());
    furthest_.resize(boxes.size());
    for (std::size_t place = 0; place < boxes.size(); ++place) {
      const auto id = static_cast<std::uint32_t>(keys_[place]);
      columns_.set(place, boxes[id], id);
      const float end = high(boxes[id]);
      furthest_[place] = place == 0 ? end : std::max(furthest_[place - 1], end);
    }
  }

  std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) override {
    const auto search = [&](Run run, std::vector<IndexPair>& out) {
      ProbeQueue queue(*kernels_, columns_, out);
      for (std::uint32_t place = run.begin; place < run.end; ++place) {
        queue.add({place, {place + 1, first_beyond(place, high(columns_.box(place)))}});
      }
      return queue.finish();
    };
    return search_.run(columns_.size, 2048, pairs, tasks, search);
  }

  std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const override {
    const auto begin = static_cast<std::uint32_t>(
        std::lower_bound(furthest_.begin(), furthest_.end(), low(box)) - furthest_.begin());
    const Run run{begin, first_beyond(begin, high(box))};
    return kernels_->collect(columns_, box, {&run, 1}, found);
  }

  [[nodiscard]] BroadPhase kind() const override { return BroadPhase::sweep; }

 private:
  [[nodiscard]] float low(const Box& box) const { return along_x_ ? box.low_x : box.low_y; }
  [[nodiscard]] float high(const Box& box) const { return along_x_ ? box.high_x : box.high_y; }

  /// The first place from `from` on whose box begins beyond `limit`. It is usually near.
  [[nodiscard]] std::uint32_t first_beyond(std::uint32_t from, float limit) const {
    const float* lows = (along_x_ ? columns_.low_x : columns_.low_y).data();
    const std::size_t size = columns_.size;
    std::size_t window = 16;
    while (from + window < size && lows[from + window - 1] <= limit) {
      window *= 4;
    }
    std::size_t place = from;
    for (; window > 0; window /= 2) {
      const bool within = place + window <= size && lows[place + window - 1] <= limit;
      place += window * static_cast<std::size_t>(within);
    }
    return static_cast<std::uint32_t>(place);
  }

  const Kernels* kernels_ = &kernels_for(false);
  bool along_x_ = true;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> spare_keys_;
  Columns columns_;
  std::vector<float> furthest_;  ///< the furthest end of any box up to each place
  PairSearch search_;
};

}  // namespace

bool suits_a_sweep(std::span<const Box> boxes, const Tasks& tasks) {
  constexpr double most_checks_per_box = 30;
  const bool along_x = spread_along_x(boxes);
  const float longest = kernels_for(tasks.simd).measure(boxes)[along_x ? 0 : 1].longest;

  // Drawn at random: evenly spaced boxes of a sorted list would never be near each other.
  std::array<float, 2048> lows;
  const auto size = static_cast<double>(boxes.size());
  const auto count = std::min(lows.size(), static_cast<std::size_t>(2 * std::sqrt(size)));
  std::uint64_t state = 0;
  for (std::size_t k = 0; k < count; ++k) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const Box& box = boxes[((state >> 32U) * boxes.size()) >> 32U];
    lows[k] = along_x ? box.low_x : box.low_y;
  }
  std::sort(lows.begin(), lows.begin() + count);
  std::size_t near_pairs = 0;
  for (std::size_t k = 0, first = 0; k < count; ++k) {
    while (lows[k] - lows[first] > longest) {
      ++first;
    }
    near_pairs += k - first;
  }
  return static_cast<double>(near_pairs) * size <=
         most_checks_per_box * static_cast<double>(count * (count - 1));
}

std::unique_ptr<BoxIndex> make_sweep() { return std::make_unique<SweepIndex>(); }

}  // namespace invar2d::detail::indexes
