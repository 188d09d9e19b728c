#pragma once

#include "laws/pair_search.hpp"
#include "laws/tunnelling_law.hpp"

namespace invar2d::detail::laws {

/// Finds the pairs that lie in each other or may have crossed, and holds them to the laws of
/// penetration and of tunnelling.
class Overlaps {
 public:
  explicit Overlaps(Inquiry& inquiry) : inquiry_(inquiry), tunnelling_(inquiry) {}

  /// The whole state was replaced.
  void restart();
  void note_reshaped(std::uint32_t body) { screen_.forget(body); }
  /// Before a step: whatever the bodies that the user has placed lie in is excused until they part.
  void excuse_placed();
  /// After a step. It looks at the pairs that it is watching, those that the engine says are deep,
  /// and all that a fast body may have crossed; and if `everywhere`, at all the rest.
  void check(std::span<const std::uint32_t> fast, bool everywhere);

 private:
  /// Two bodies with their paths.
  struct Pair;

  template <class Visit>
  void for_each_image(const Pair& pair, const Visit& visit);
  double depth_at(const Pair& pair, V2 shift, double time);
  [[nodiscard]] double excused_depth(std::uint32_t body) const;
  [[nodiscard]] bool stays_excused(const WatchedOverlap& earlier) const;
  void examine(std::uint64_t key, const WatchedOverlap& earlier);
  bool examine_one_way(std::uint64_t key);
  void check_one_way(const Pair& pair, bool of_a, V2 side);
  void judge_depth(const Pair& pair, double depth, V2 shift, WatchedOverlap& watched);
  void check_entangled();

  Inquiry& inquiry_;
  TunnellingLaw tunnelling_;
  Screen screen_{inquiry_};
  PairSearch search_{inquiry_, screen_};
  std::vector<double> excused_depths_;  ///< by body; empty if there are none
  std::vector<WatchedOverlap> next_;
  std::array<std::vector<Knot>, 2> paths_;
  std::vector<Crossing> crossings_;
};

}  // namespace invar2d::detail::laws
