#pragma once

#include <invar2d/random.hpp>
#include <invar2d/settings.hpp>
#include <memory>
#include <vector>

#include "collide/contact.hpp"
#include "laws/memory.hpp"
#include "ledger/books.hpp"
#include "model/applied_forces.hpp"
#include "model/catalog.hpp"
#include "model/joints.hpp"

namespace invar2d::detail {

/// All that a world's future and its report depend on, but for its `WorldDef`. Everything else in
/// an engine is scratch space or can be worked out from this. world/fields.hpp lists each member.
struct State {
  Bodies bodies;
  std::shared_ptr<const Catalog> catalog;
  std::vector<Joint> joints;
  std::vector<std::uint32_t> free_joints;
  std::vector<std::uint64_t> joint_user_data;  ///< for each of `joints`
  std::vector<AppliedForce> forces;
  std::vector<PairTouch> touches;        ///< sorted by identity
  std::vector<WarmStart> warm_starts;    ///< sorted by key
  std::vector<std::uint64_t> entangled;  ///< sorted
  Random random;
  std::uint64_t steps = 0;
  double deepest_overlap = 0;
  Books books;
  Counters counters;
  LawMemory laws;
};

}  // namespace invar2d::detail
