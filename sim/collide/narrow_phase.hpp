#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collide/contact.hpp"
#include "collide/convex_pairs.hpp"
#include "collide/manifold.hpp"
#include "collide/scene.hpp"

namespace invar2d::detail {

/// A pair, in its order, at one instant. A disc's rotation is not read.
struct Encounter {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Frame frame_a;
  Frame frame_b;
  V2 shift;  ///< from b to the image of b that is meant
};

/// How long a pair can go on moving.
struct Outlook {
  double gap_time = 0;    ///< before it may touch
  double safe_time = 0;   ///< before it may have sunk in by some depth more
  bool touching = false;  ///< or nearly so
};

/// The exact test of two bodies, or of a body and the walls or the tiles. Holds scratch space, so
/// each thread needs its own.
class NarrowPhase {
 public:
  /// Appends a contact for each two convex parts that are nearer than `margin_share` of the pair's
  /// thickness.
  void collide(const Scene& scene, const Encounter& pair, double margin_share,
               std::vector<Contact>& contacts);

  /// The same for many pairs, between `start` and `finish`. Simple polygons wait for others to
  /// share a vector with, so `contacts` is not to be read or changed meanwhile.
  void collide_soon(const Scene& scene, const Encounter& pair, double margin_share,
                    std::vector<Contact>& contacts);
  void start(bool simd);
  void finish(std::vector<Contact>& contacts);

  /// Whether the shapes share any area deeper than `depth`. Inner edges count.
  bool overlap(const Scene& scene, const Encounter& pair, double depth);

  Outlook look_ahead(const Scene& scene, const Encounter& pair, const Motion& a, const Motion& b,
                     double depth);

 private:
  template <class Visit>
  void for_each_piece_pair(const Scene& scene, const Encounter& pair, double reach, bool covered,
                           const Visit& visit);

  void collide_waiting(std::vector<Contact>& contacts);

  PieceCollider collider_;
  Convex tile_;
  std::vector<std::uint32_t> found_;

  std::array<ConvexPair, 32> waiting_;
  std::size_t waiting_count_ = 0;
  bool some_apart_ = false;  ///< pairs that waited have left contacts without a point
  bool simd_ = true;
};

/// A wall is the half-plane of the points p with normal·p ≥ offset.
struct Wall {
  V2 normal;
  double offset = 0;
};

inline std::array<Wall, 4> walls_of(const Setup& setup) {
  return {{{{-1, 0}, 0}, {{1, 0}, setup.size.x}, {{0, -1}, 0}, {{0, 1}, setup.size.y}}};
}

}  // namespace invar2d::detail
