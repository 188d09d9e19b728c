#include "collide/box_index.hpp"

#include <invar2d/settings.hpp>

#include "collide/indexes/indexes.hpp"

namespace invar2d::detail {

std::unique_ptr<BoxIndex> make_box_index(BroadPhase kind) {
  switch (kind) {
    case BroadPhase::brute:
      return indexes::make_brute();
    case BroadPhase::grid:
      return indexes::make_grid();
    case BroadPhase::sweep:
      return indexes::make_sweep();
    case BroadPhase::tree:
      return indexes::make_tree();
    case BroadPhase::automatic:
      break;
  }
  return indexes::make_automatic();
}

}  // namespace invar2d::detail
