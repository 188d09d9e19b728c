#pragma once

#include "laws/near_pairs.hpp"
#include "laws/screen.hpp"

namespace invar2d::detail::laws {

/// Finds the pairs that are worth a look, with nothing of the engine's own search. Each function
/// adds their keys to `keys`; some may come twice.
class PairSearch {
 public:
  PairSearch(Inquiry& inquiry, Screen& screen) : inquiry_(inquiry), screen_(screen) {}

  /// Those that may touch now or, if `swept`, at some time in the step.
  void find_all(bool swept);
  /// Those that may touch now, of the wanted bodies.
  void find_near(std::span<const std::uint32_t> wanted);
  /// As `find_all`, but for pairs that have slept since the last call, and so have nothing new.
  void find_restless();
  /// Those of the fast bodies that the screen does not clear, or that have something one-way.
  void find_crossing(std::span<const std::uint32_t> fast);

  /// And leaves one of each.
  void sort_keys() {
    if (!std::is_sorted(keys.begin(), keys.end())) {
      std::sort(keys.begin(), keys.end());
    }
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  }
  /// In the last `find_near`.
  [[nodiscard]] bool was_wanted(std::uint32_t body) const { return wanted_[body] != 0; }
  void forget_sleepers() { sleepers_.clear(); }

  std::vector<std::uint64_t> keys;

 private:
  Box box_of(std::uint32_t body, bool swept);
  void add_item(const Box& box, std::uint32_t body, bool wanted);
  template <class Add>
  void gather(std::span<const std::uint32_t> wanted, double spared, const Add& add);
  bool joins_last_flock(std::uint32_t body, const Box& box, double size);
  void add_key(std::uint32_t a, std::uint32_t b);
  template <class Visit>
  void for_each_pair(const Visit& visit);
  void add_near_pairs(bool swept);

  Inquiry& inquiry_;
  Screen& screen_;
  NearPairs near_;
  Stencil stencil_;
  std::vector<std::uint8_t> wanted_;
  std::vector<std::uint32_t> restless_;
  std::vector<std::array<double, 3>> sleepers_;  ///< the pose in which each was last seen asleep
  std::vector<Knot> path_;
  std::vector<Box> outline_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> brisk_;
  std::vector<std::uint32_t> flock_mates_;  ///< by body: the next of its item
};

}  // namespace invar2d::detail::laws
