#pragma once

#include "laws/near_pairs.hpp"
#include "laws/tunnelling_law.hpp"

namespace invar2d::detail::laws {

/// Finds the pairs that lie in each other or may have crossed, and holds them to the laws of
/// penetration and of tunnelling.
class Overlaps {
 public:
  explicit Overlaps(Inquiry& inquiry) : inquiry_(inquiry), tunnelling_(inquiry) {}

  /// Before a step: whatever the bodies that the user has placed lie in is excused until they part.
  void excuse_placed();
  /// After a step. It looks at the pairs that it is watching, those that the engine says are deep,
  /// and all that are near a fast body; and if `everywhere`, at all the rest.
  void check(std::span<const std::uint32_t> fast, bool everywhere);

 private:
  /// Two bodies with their paths.
  struct Pair;

  Box box_of(std::uint32_t body, bool swept);
  void list_near(std::span<const std::uint32_t> wanted, bool swept);
  void list_all(bool swept);
  void add_found_pairs(bool swept);
  template <class Visit>
  void for_each_image(const Pair& pair, const Visit& visit);
  double depth_at(const Pair& pair, V2 shift, double time);
  [[nodiscard]] double excused_depth(std::uint32_t body) const;
  void examine(std::uint64_t key, const WatchedOverlap& earlier);
  bool has_one_way_tiles();
  bool examine_one_way(std::uint64_t key);
  void check_one_way(const Pair& pair, bool of_a, V2 side);
  void judge_depth(const Pair& pair, double depth, V2 shift, WatchedOverlap& watched);
  void check_entangled();

  Inquiry& inquiry_;
  TunnellingLaw tunnelling_;
  NearPairs near_;
  Stencil stencil_;
  std::optional<bool> has_one_way_tiles_;  ///< as they are declared, once that has been asked
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint8_t> wanted_;
  std::vector<std::pair<std::uint32_t, double>> excused_depths_;  ///< by body, sorted
  std::vector<WatchedOverlap> next_;
  std::array<std::vector<Knot>, 2> paths_;
  std::vector<Crossing> crossings_;
};

}  // namespace invar2d::detail::laws
