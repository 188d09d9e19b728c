#pragma once

#include <invar2d/world.hpp>
#include <optional>
#include <vector>

#include "collide/candidates.hpp"
#include "collide/contact_finder.hpp"
#include "collide/neighbours.hpp"
#include "contacts/impacts.hpp"
#include "continuous/fast_bodies.hpp"
#include "integrate/drift.hpp"
#include "integrate/forces.hpp"
#include "solver/resting.hpp"
#include "world/journal.hpp"
#include "world/state.hpp"

namespace invar2d::detail {

/// What is behind a `World`.
struct Engine {
  Engine(WorldDef def, WorldOptions world_options);

  const Setup setup;
  const WorldOptions options;
  const Tasks tasks;
  State state;

  // Worked out from the state
  Census census;
  Mechanisms mechanisms;
  bool census_is_stale = true;
  std::optional<StoredEnergy> stored_energy;
  Neighbours neighbours;

  // The stages, with their scratch space
  Drift drift;
  FastBodies fast_bodies;
  Forces forces;
  Candidates candidates;
  ContactFinder contact_finder;
  std::vector<Contact> contacts;
  Impacts impacts;
  RestingSolver resting;
  Totaliser totaliser;

  // What the caller reads
  Journal journal;
  BodyLedger body_ledger;
  StepAudit audit;
  StageSeconds stage_seconds;

  std::shared_ptr<const Traits> last_traits;  ///< of the last body made, for the next to share

  /// Valid until the catalog is edited.
  Context context();
  /// Brings the census and the mechanisms up to date.
  void take_stock();
  /// Bodies or joints came or went.
  void restructured();
  /// Something from outside changed a body's velocity.
  void jolt(std::uint32_t body);
  Catalog& edit_catalog();
  /// Clears the events, the audit and the bodies' own books.
  void forget_last_step();

  [[nodiscard]] BodyId id_of(std::uint32_t body) const {
    return {body, state.bodies.generation[body]};
  }
  [[nodiscard]] bool exists(BodyId body) const;
  /// Throws for a stale handle. The first also takes `walls_id` and `tiles_id`.
  [[nodiscard]] std::uint32_t any_slot(BodyId body) const;
  [[nodiscard]] std::uint32_t slot(BodyId body) const;
  [[nodiscard]] BodyState body_state(std::uint32_t body) const;
};

struct WorldAccess {
  static const Engine& engine(const World& world) { return *world.engine_; }
};

}  // namespace invar2d::detail
