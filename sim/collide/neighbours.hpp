#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "collide/box_index.hpp"
#include "collide/scene.hpp"
#include "geometry/region.hpp"

namespace invar2d::detail {

/// Where a drift takes each body.
struct Destinations {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> angle;

  [[nodiscard]] V2 position(std::uint32_t body) const { return {x[body], y[body]}; }
};

/// Where each centroid may go before the lists need to hear of it, counted from `origin`.
struct Ranges {
  V2 origin;
  std::vector<float> low_x;
  std::vector<float> low_y;
  std::vector<float> high_x;
  std::vector<float> high_y;
};

void sort_uniquely(std::vector<std::uint32_t>& bodies);

/// Lists of the pairs that may touch, kept over several steps. Each body has a range that leads
/// the way it moves; a body that leaves it gets a new one, and the lists are made anew when that
/// has become the dearer way. They are a superset, with repeats: no result depends on them.
class Neighbours {
 public:
  Neighbours(const Setup& setup, const Bodies& bodies, BroadPhase kind, Counters& counters);

  /// The whole state was replaced.
  void invalidate() { valid_ = false; }
  /// A body was born or changed, or a fixed one was put somewhere.
  void insert(const Scene& scene, std::uint32_t body);
  /// A slot was freed. Its boxes and pairs stay until the next rebuild, as part of the superset.
  void erase(const Scene& scene, std::uint32_t body);
  /// A body was put somewhere between drifts.
  void note_move(std::uint32_t body);

  /// `brute` keeps no lists: all pairs are candidates.
  [[nodiscard]] bool exhaustive() const { return index_ == nullptr; }
  /// Null while there is nothing to leave.
  [[nodiscard]] const Ranges* ranges() const { return valid_ ? &ranges_ : nullptr; }
  [[nodiscard]] BroadPhase kind() const;

  /// Covers the paths of a drift, in which the `escaped` left their ranges.
  void update(const Scene& scene, const Destinations& ahead, std::span<const std::uint32_t> escaped,
              double dt, const Tasks& tasks);
  /// Covers a body's new path within a step.
  void follow(const Bodies& bodies, std::uint32_t body, V2 from, V2 to);

  /// Replaces `found` with at least the bodies that reach into `bounds` on their present paths.
  /// Returns the number of boxes compared. Only within a step.
  std::uint64_t gather(const Region& bounds, std::vector<std::uint32_t>& found) const;
  /// The same, sorted and each once.
  std::uint64_t find(const Region& bounds, std::vector<std::uint32_t>& found) const;
  /// And at any time.
  void find_between_steps(const Bodies& bodies, const Region& bounds,
                          std::vector<std::uint32_t>& found) const;

  /// Leaves the settled pairs out of `pairs`, until they are unshelved or the lists are made anew.
  void shelve_settled();
  void unshelve() { shelved_ = 0; }

  [[nodiscard]] std::span<const IndexPair> pairs() const {
    return std::span(pairs_).subspan(shelved_);
  }
  [[nodiscard]] std::span<const std::uint32_t> by_walls() const { return by_walls_; }

 private:
  /// Boxes and the bodies that they stand for. On a torus a body has up to four.
  struct Proxies {
    std::vector<Box> boxes;
    std::vector<std::uint32_t> owners;
  };

  /// A task's scratch space, on cache lines of its own.
  struct alignas(64) Searcher {
    std::vector<std::uint32_t> found;
    std::vector<IndexPair> pairs;
    std::uint64_t compared = 0;
  };

  void rebuild(const Scene& scene, const Destinations& ahead, double dt, const Tasks& tasks);
  void drop_kin(const Scene& scene);
  [[nodiscard]] bool are_kin(std::uint32_t a, std::uint32_t b) const {
    return std::max(a, b) < clans_.size() && clans_[a] == clans_[b] && clans_[a] != 0;
  }
  void choose_skin(const Bodies& bodies, double dt);
  Box give_range(const Bodies& bodies, std::uint32_t body, V2 from, V2 to);
  Box pin(const Scene& scene, std::uint32_t body);
  [[nodiscard]] bool nears_a_wall(const Bodies& bodies, std::uint32_t body, const Box& box) const;
  void add(Proxies& proxies, const Bodies& bodies, std::uint32_t body, const Box& box);
  void add_proxy(const Bodies& bodies, std::uint32_t body, const Box& box);
  void index_latecomers();
  void pair_up(std::span<const std::uint32_t> escaped, const Tasks& tasks);
  template <class Visit>
  void for_each_image_of(const Box& box, const Visit& visit) const;
  std::uint64_t search(const Box& wanted, std::vector<std::uint32_t>& found) const;

  const Setup& setup_;
  const Bodies& bodies_;
  Counters& counters_;
  std::unique_ptr<BoxIndex> index_;       ///< of `built_`
  std::unique_ptr<BoxIndex> late_index_;  ///< of the first `late_indexed_` of `late_`
  Proxies built_;
  Proxies late_;  ///< of the bodies that got a new range since
  std::size_t late_indexed_ = 0;
  Ranges ranges_;
  std::vector<IndexPair> pairs_;
  std::size_t shelved_ = 0;  ///< the first of `pairs_`
  std::vector<std::uint32_t> by_walls_;
  std::vector<std::uint32_t> moved_;
  std::vector<std::uint64_t> clans_;  ///< by slot: its group if it ignores that, else 0
  std::vector<Searcher> searchers_;
  std::vector<Box> new_boxes_;
  bool valid_ = false;
  std::size_t age_ = 0;  ///< in drifts
  Box inside_;           ///< what is clear of the walls or the seams
  std::size_t built_pairs_ = 0;
  double tightness_ = 1;  ///< what skins are divided by
  double lead_time_ = 0;
  float longest_lead_ = 0;
  float skin_ = 0;
};

}  // namespace invar2d::detail
