#pragma once

#include <invar2d/world.hpp>
#include <optional>
#include <vector>

#include "collide/candidates.hpp"
#include "collide/contact_finder.hpp"
#include "collide/neighbours.hpp"
#include "contacts/impacts.hpp"
#include "continuous/continuous_collision.hpp"
#include "integrate/drift.hpp"
#include "integrate/forces.hpp"
#include "islands/islands.hpp"
#include "laws/inspector.hpp"
#include "model/pair_index.hpp"
#include "model/shape_pool.hpp"
#include "world/journal.hpp"
#include "world/state.hpp"

namespace invar2d::detail {

/// What a step changes as it goes, kept so that it can be taken again after a breach.
struct Checkpoint {
  Bodies bodies;
  std::vector<Joint> joints;
  Books books;
  std::uint64_t impacts = 0;
  Census census;
  BodyLedger body_ledger;
};

/// What is behind a `World`.
struct Engine {
  Engine(WorldDef def, WorldOptions world_options);

  const Setup setup;
  const WorldOptions options;
  const Tasks tasks;
  State state;

  // Worked out from the state, and kept up to date as it changes
  Census census;
  JointGraph joint_graph{state.joints};
  Mechanisms mechanisms;
  Neighbours neighbours;
  PairIndex touch_index;
  PairIndex warm_start_index;
  std::optional<StoredEnergy> stored_energy;
  bool some_jolted = false;
  bool some_frozen = false;  ///< there may be touches of which neither body is dynamic any more

  // What the caller reads
  Journal journal;
  BodyLedger body_ledger;
  StepAudit audit;
  StageSeconds stage_seconds;
  std::unique_ptr<laws::Inspector> inspector;  ///< null if the laws are off

  // The stages, with their scratch space
  Drift drift;
  Forces forces;
  Candidates candidates;
  ContactFinder contact_finder;
  Striker striker{mechanisms, some_jolted};
  Impacts impacts{striker};
  Islands islands{mechanisms, census};
  Sleep sleep{state.bodies, state.joints, joint_graph, census, neighbours};
  SubstepGroups groups{mechanisms, neighbours, sleep};
  ContinuousCollision continuous{{mechanisms, neighbours, drift.destinations(), striker, forces,
                                  census, sleep, groups, journal.passing_touches()}};
  Totaliser totaliser;

  // What passes between them
  Scope world_scope;
  Checkpoint checkpoint;
  Checkpoint before_breaks;
  std::vector<JointBreak> overloads;
  std::vector<std::uint32_t> jolted;  ///< oldest first
  std::vector<std::uint32_t> seeds;   ///< of the groups
  /// Of each mechanism that took too few substeps: a body, and how many it should have taken.
  std::vector<std::pair<std::uint32_t, double>> missed_substeps;
  std::vector<std::uint32_t> listed;
  std::vector<Contact> contacts;
  std::vector<Contact> spare_contacts;
  std::vector<WarmStart> carried;         ///< by the last substep
  std::vector<WarmStart> carried_before;  ///< by the one before
  std::vector<WarmStart> next_warm_starts;

  std::shared_ptr<const Traits> last_traits;  ///< of the last body made, for the next to share
  ShapePool shapes;

  /// Valid until the catalog is edited.
  Context context();
  /// Works everything out anew, after the whole state was replaced.
  void restart();
  /// Something from outside changed a body's motion or its place.
  void jolt(std::uint32_t body);
  /// Wakes a body and all that it touches or is jointed to.
  void disturb_around(std::uint32_t body);
  /// Wakes the sleepers that a body which is not dynamic has been put into.
  void disturb_overlapped(std::uint32_t body);
  Catalog& edit_catalog();
  /// Clears the events, the audit and the bodies' own books.
  void forget_last_step();

  [[nodiscard]] BodyId id_of(std::uint32_t body) const {
    return {body, state.bodies.generation[body]};
  }
  /// Its b, unless that is the world.
  [[nodiscard]] std::optional<BodyId> partner_of(const Joint& joint) const {
    return joint.b == walls_slot ? std::nullopt : std::optional{id_of(joint.b)};
  }
  [[nodiscard]] bool exists(BodyId body) const;
  /// Throws for a stale handle. The first also takes `walls_id` and `tiles_id`.
  [[nodiscard]] std::uint32_t any_slot(BodyId body) const;
  [[nodiscard]] std::uint32_t slot(BodyId body) const;
  [[nodiscard]] BodyState body_state(std::uint32_t body) const;
};

/// While it lasts, what changes a body is the user's will, to which the laws then hold it.
class Deliberate {
 public:
  Deliberate(Engine& engine, std::uint32_t body, const std::optional<laws::Deed>& deed = {})
      : inspector_(engine.inspector.get()), body_(body) {
    if (inspector_ != nullptr) {
      deed_ = deed;
      before_ = inspector_->begin_deed(body_);
    }
  }
  Deliberate(const Deliberate&) = delete;
  Deliberate& operator=(const Deliberate&) = delete;
  ~Deliberate() {
    if (inspector_ != nullptr) {
      inspector_->end_deed(body_, before_, deed_);
    }
  }

 private:
  laws::Inspector* inspector_;
  std::uint32_t body_;
  std::optional<laws::Deed> deed_;
  laws::Condition before_;
};

struct WorldAccess {
  static const Engine& engine(const World& world) { return *world.engine_; }
};

}  // namespace invar2d::detail
