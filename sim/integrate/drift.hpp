#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/neighbours.hpp"
#include "dynamics/context.hpp"

namespace invar2d::detail {

/// Half a step of straight flight. Between `plan` and `arrive` the bodies are still where they
/// started, and the impacts of fast bodies may change where they are bound.
class Drift {
 public:
  /// For all bodies, over that time.
  void plan(const Context& context, double time);
  void arrive(Bodies& bodies);
  /// The same for some. This lists none as escaped or fast.
  void plan(const Bodies& bodies, std::span<const std::uint32_t> some, double time);
  void arrive(Bodies& bodies, std::span<const std::uint32_t> some) const;

  Destinations& destinations() { return destinations_; }
  /// The bodies that leave their range in the neighbour lists.
  [[nodiscard]] std::span<const std::uint32_t> escaped() const { return chunks_.front().escaped; }
  /// The bodies that may be fast.
  [[nodiscard]] std::span<const std::uint32_t> fast() const { return chunks_.front().fast; }

 private:
  struct Chunk {
    std::vector<std::uint32_t> escaped;
    std::vector<std::uint32_t> fast;
  };
  Destinations destinations_;
  std::vector<Chunk> chunks_;
};

/// Brings the bodies that left a torus back in on the other side.
void wrap_around(Context& context);

}  // namespace invar2d::detail
