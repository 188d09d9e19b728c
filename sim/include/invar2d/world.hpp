#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/error.hpp>
#include <invar2d/events.hpp>
#include <invar2d/joint.hpp>
#include <invar2d/ledger.hpp>
#include <invar2d/settings.hpp>
#include <invar2d/snapshot.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d {

namespace detail {
struct Engine;
struct WorldAccess;
}  // namespace detail

/// A world of rigid bodies, and its books. Every operation that changes a conserved quantity
/// books the change by its physical law. Casts and overlap tests are in <invar2d/queries.hpp>.
///
/// Bad arguments and stale handles throw `Error`, and change nothing. After any other exception,
/// from memory or from a function of the options, restore the world or destroy it.
/// Any number of threads may read a world while none changes it. One that was moved from can only
/// be assigned to or destroyed.
class World {
 public:
  explicit World(WorldDef def = {}, WorldOptions options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] const WorldDef& def() const;

  // Stepping

  /// Takes the world as it stands as the start of the ledger, and clears events. Without this
  /// call the ledger starts from an empty world, and the first bodies are booked to `spawn`.
  void open_books();
  /// `simulate`, then `finish_step`.
  void step();
  /// Moves the world on by dt. Rules that react within the same step act after this.
  void simulate();
  /// Audits all that happened since the last step, and counts the step. Without `simulate`
  /// before it, the world stands still for this step.
  void finish_step();
  /// How many have finished.
  [[nodiscard]] std::uint64_t steps() const;

  // Bodies

  /// Takes the most recently freed index, or else the next one. Booked to `spawn`.
  BodyId spawn(const BodyDef& def);
  /// Booked to `remove`. Its joints go with it.
  void remove(BodyId body);
  /// Breaks the body by its `SplitRule`, and returns the fragments. The line defaults to one
  /// through the centroid in a seeded direction. There are none if the line misses (the body
  /// stays), or if the rule's generations are used up (the body is removed).
  std::vector<BodyId> split(BodyId body, const std::optional<Line>& line = std::nullopt);

  [[nodiscard]] bool exists(BodyId body) const;
  /// In the order of their indices, without walls and tiles.
  [[nodiscard]] std::vector<BodyId> bodies() const;
  [[nodiscard]] std::size_t dynamic_body_count() const;
  /// The first body of that name. Takes time in proportion to the number that share it.
  [[nodiscard]] std::optional<BodyId> find(std::string_view name) const;
  [[nodiscard]] BodyState state(BodyId body) const;
  // These references last until the next spawn, removal, split, change or restore.
  [[nodiscard]] const std::string& name(BodyId body) const;
  [[nodiscard]] const std::string& group(BodyId body) const;
  [[nodiscard]] const Shape& shape(BodyId body) const;
  /// What `spawn` needs to make the body again as it is now.
  [[nodiscard]] BodyDef describe(BodyId body) const;
  [[nodiscard]] std::uint64_t user_data(BodyId body) const;
  void set_user_data(BodyId body, std::uint64_t data);
  /// The body keeps its handle, its joints and its contacts. A new mass, or a type that puts it on
  /// the books or takes it off, is booked to `remove` and `spawn`; a new weight to `input`.
  void change(BodyId body, const BodyChange& change);

  // Acting on bodies. Impulses and damping leave a body that is not dynamic as it is. The change is
  // booked to `account`.

  /// At a world point (on a torus, its image nearest to the body), or else at the centroid.
  void apply_impulse(BodyId body, const Vec2& impulse, const std::optional<Vec2>& point = {},
                     Account account = Account::input);
  void apply_angular_impulse(BodyId body, double impulse, Account account = Account::input);
  /// Replaces the force and the torque that act in every step. Their work is booked to `input`.
  /// On a body that is not dynamic they wait until it is.
  void set_force(BodyId body, const Vec2& force, double torque = 0);
  /// These two add to them for the next step alone. The point is taken as for an impulse.
  void apply_force(BodyId body, const Vec2& force, const std::optional<Vec2>& point = {});
  void apply_torque(BodyId body, double torque);
  /// Multiplies velocity and spin.
  void damp(BodyId body, double velocity_factor, double spin_factor = 1,
            Account account = Account::drag);
  /// A fixed body stays as it is, and one with a fixed rotation gets no spin.
  void set_velocity(BodyId body, const Vec2& velocity, double spin,
                    Account account = Account::input);
  /// Puts the body there at once, whatever lies between.
  void move(BodyId body, const Pose& pose, Account account = Account::input);
  /// A frictionless impact along `normal` (from a to b) at `point`, or else at a's centroid.
  /// b may be the walls or the tiles. Returns the impulse, which is 0 unless the two approach.
  double bounce(BodyId a, BodyId b, const Vec2& normal, double restitution = 1,
                const std::optional<Vec2>& point = {});
  /// For a dynamic body only. Books nothing.
  void tamper(BodyId body, const Tampering& tampering);

  // Joints

  // The energy in a spring is booked to `spawn` and to `remove`.
  JointId add_joint(const JointDef& def);
  void remove(JointId joint);
  /// These two throw if the joint has no use for a value.
  void set_motor_speed(JointId joint, double speed);
  void change(JointId joint, const JointChange& change);
  [[nodiscard]] bool exists(JointId joint) const;
  /// In the order of their indices.
  [[nodiscard]] std::vector<JointId> joints() const;
  [[nodiscard]] JointState state(JointId joint) const;
  [[nodiscard]] std::uint64_t user_data(JointId joint) const;
  void set_user_data(JointId joint, std::uint64_t data);

  // What happened. References and spans last until the next step, `open_books` or restore.

  /// Of the last finished step.
  [[nodiscard]] const Events& events() const;
  /// Of the step in progress, so far. Operations add to it: copy what you loop over.
  [[nodiscard]] const Events& pending_events() const;
  /// The pairs that touched in the last step, sensors included, but for bodies that are gone.
  [[nodiscard]] std::vector<Touch> touches() const;
  /// The depth of the deepest contact that the last step found between solid bodies.
  [[nodiscard]] double deepest_overlap() const;

  /// Of the last finished step.
  [[nodiscard]] const StepAudit& audit() const;
  /// Of all steps since the books were opened.
  [[nodiscard]] Ledger ledger() const;
  /// Of the last finished step. Needs `WorldOptions::laws`.
  [[nodiscard]] LawFinding law_finding(Law law) const;
  /// These two need `WorldOptions::body_books`.
  [[nodiscard]] BodyBooks body_books(BodyId body) const;
  [[nodiscard]] std::span<const Transfer> transfers() const;

  [[nodiscard]] const Counters& counters() const;
  /// The one in use; never `automatic`.
  [[nodiscard]] BroadPhase broad_phase() const;
  /// All zero without `WorldOptions::stopwatch`.
  [[nodiscard]] const StageSeconds& stage_seconds() const;

  // State

  /// Covers bodies, contacts, joints and the random stream with its seed. Leaves out names, the
  /// rest of the `WorldDef`, the number of steps, the ledger and the counters.
  [[nodiscard]] std::uint64_t hash() const;
  /// Neither allocates once its target has held a world of this size. Events are not saved.
  void save(Snapshot& snapshot) const;
  /// The snapshot must come from a world with the same `WorldDef`, which is not checked. Clears
  /// events and the audit. Drop the handles made since the save: they will be given out again.
  void restore(const Snapshot& snapshot);

 private:
  friend struct detail::WorldAccess;
  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace invar2d
