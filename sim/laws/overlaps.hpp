#pragma once

#include <optional>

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
  /// After a step, and before the next two.
  void forget_courses() { screen_.begin_step(); }
  /// `check` will want its course, and now its track is in the cache.
  void note_fast(std::uint32_t body) { screen_.mover(body); }
  /// It looks at the pairs that it is watching, those that the engine says are deep,
  /// and all that a fast body may have crossed; and in its turn at all the rest.
  void check(std::span<const std::uint32_t> fast);

 private:
  /// Two bodies with their paths.
  struct Pair;

  template <class Visit>
  void for_each_image(const Pair& pair, const Visit& visit);
  double depth_at(const Pair& pair, V2 shift, double time);
  [[nodiscard]] double excused_depth(std::uint32_t body) const;
  [[nodiscard]] double unexcused_depth(std::uint32_t a, std::uint32_t b, double depth) const;
  /// In this step. One proof is all that the law has room for.
  [[nodiscard]] bool has_tunnelled() const { return inquiry_.findings[Law::tunnelling].value > 0; }
  std::optional<double> take_depth_on_trust(WatchedOverlap& watched);
  [[nodiscard]] bool is_squeezed(const WatchedOverlap& pair) const;
  bool may_have_tunnelled(std::uint32_t a, std::uint32_t b, const WatchedOverlap& earlier);
  void list_deep_contacts();
  void examine_crossing(std::span<const std::uint32_t> fast);
  void look_at(std::uint64_t key, const WatchedOverlap& earlier);
  /// If it `trusts_depth`, only for tunnelling.
  void examine(std::uint64_t key, const WatchedOverlap& earlier, bool trusts_depth);
  bool examine_one_way(std::uint64_t key);
  void check_one_way(const Pair& pair, bool of_a, V2 side);
  void judge_depth(const Pair& pair, double depth, WatchedOverlap& watched);
  void check_contact_found(const Pair& pair, double depth, V2 shift);
  void check_entangled();

  Inquiry& inquiry_;
  TunnellingLaw tunnelling_;
  Screen screen_{inquiry_};
  PairSearch search_{inquiry_, screen_};
  std::vector<double> excused_depths_;  ///< by body; empty if there are none
  std::vector<std::uint64_t> examined_;
  std::vector<WatchedOverlap> next_;
  std::array<std::vector<Knot>, 2> paths_;
  std::vector<Crossing> crossings_;
};

}  // namespace invar2d::detail::laws
