#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "collide/scene.hpp"

// A line has no inside, so a body whose middle has crossed it comes out on the far side. Where a
// body is not swept with its whole shape, its middle is kept from that.

namespace invar2d::detail {

/// Whether it is nothing but fixed lines, which are solid on both sides.
bool is_fence(const Scene& scene, std::uint32_t body);

struct FenceHit {
  double share = 0;  ///< of the way
  V2 normal;         ///< toward the line
};

/// Where a body's middle, as it goes that way from there, first comes too near a line of the fence.
std::optional<FenceHit> middle_meets_fence(const Scene& scene, std::uint32_t body, V2 from, V2 way,
                                           std::uint32_t fence);

/// The fences that an island touches. It can be pushed across no other.
class Fences {
 public:
  void find(const Scene& scene, std::span<Contact* const> contacts);
  /// The share of a push that takes a body's middle across none.
  [[nodiscard]] double share_within(const Scene& scene, std::uint32_t body, V2 push) const;

 private:
  std::vector<std::uint32_t> fences_;
};

}  // namespace invar2d::detail
