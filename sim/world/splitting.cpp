#include <algorithm>

#include "geometry/compound.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/require.hpp"
#include "world/lifetime.hpp"
#include "world/query_scene.hpp"

namespace invar2d {
namespace detail {
namespace {

/// A body that is not dynamic splits with the mass that it would have.
Piece piece_of(const Engine& engine, std::uint32_t body) {
  const Bodies& bodies = engine.state.bodies;
  const CatalogEntry& entry = engine.state.catalog->entries[body];
  Piece piece{entry.shape,           bodies.mass[body],  bodies.inertia[body],
              bodies.position(body), bodies.angle[body], bodies.velocity(body),
              bodies.spin[body]};
  if (!bodies.is_dynamic(body)) {
    const double density = entry.traits->material.density.value_or(engine.setup.def.density);
    piece.mass = entry.traits->latent_mass.value_or(mass_of(entry.shape, density));
    piece.inertia = entry.traits->inertia.value_or(inertia_of(entry.shape, piece.mass));
  }
  return piece;
}

std::shared_ptr<const Traits> next_generation(std::shared_ptr<const Traits> parent) {
  if (!parent->split.generations && !parent->latent_mass &&
      parent->split.mode != SplitMode::parts) {
    return parent;
  }
  auto traits = std::make_shared<Traits>(*parent);
  traits->latent_mass.reset();
  if (traits->split.mode == SplitMode::parts) {
    traits->split.mode = SplitMode::automatic;
  }
  if (traits->split.generations) {
    --*traits->split.generations;
  }
  seal(*traits);
  return traits;
}

/// A part keeps its material, and its directions if it was turned. An inertia that was given is
/// handed down.
std::shared_ptr<const Traits> traits_of_fragment(std::shared_ptr<const Traits> family,
                                                 const Piece& piece, double turn) {
  const bool has_directions =
      plain(family->one_way) != V2{} || plain(family->surface_velocity) != V2{};
  if (!family->inertia && piece.material == Material{} && !(has_directions && turn != 0)) {
    return family;
  }
  auto traits = std::make_shared<Traits>(*family);
  traits->material = overlaid(traits->material, piece.material);
  traits->inertia = traits->inertia ? std::optional{piece.inertia} : std::nullopt;
  for (Vec2* direction : {&traits->one_way, &traits->surface_velocity}) {
    *direction = exported(unrotate(rotation_of(turn), plain(*direction)));
  }
  seal(*traits);
  return traits;
}

/// The bodies that pass through `body` because they were born overlapping it.
std::vector<std::uint32_t> entangled_with(const Engine& engine, std::uint32_t body) {
  std::vector<std::uint32_t> partners;
  for (const std::uint64_t key : engine.state.entangled) {
    if (first_of(key) == body || second_of(key) == body) {
      partners.push_back(first_of(key) == body ? second_of(key) : first_of(key));
    }
  }
  return partners;
}

/// The walls, the tiles and the bodies near a parent, but for those that it passes through.
class ParentsObstacles final : public Obstacles {
 public:
  ParentsObstacles(const World& world, std::uint32_t parent, double reach,
                   const std::vector<std::uint32_t>& relatives)
      : world_(world) {
    const State& state = WorldAccess::engine(world).state;
    const V2 centre = state.bodies.position(parent);
    near_ = bodies_near(world, {centre - V2{reach, reach}, centre + V2{reach, reach}});
    filter_.accepts = [&state, &relatives, parent](BodyId other) {
      return other.index != parent && !ignores(*state.catalog, parent, other.index) &&
             std::find(relatives.begin(), relatives.end(), other.index) == relatives.end();
    };
  }

  [[nodiscard]] double free_share(const Probe& probe) const override {
    const auto hit = first_hit(world_, probe, filter_, StartInside::leaves, &near_);
    return hit ? hit->fraction : 1;
  }

  [[nodiscard]] bool overlap(const Probe& probe) const override {
    return !all_overlapped(world_, probe, filter_, &near_).empty();
  }

 private:
  const World& world_;
  std::vector<std::uint32_t> near_;
  QueryFilter filter_;
};

/// Lets each fragment pass through the siblings and `relatives` that it overlaps. Fragments that
/// merely touch, as those of a cut do, collide from the start.
void entangle(Engine& engine, const std::vector<BodyId>& fragments,
              std::vector<std::uint32_t> relatives) {
  std::vector<std::uint64_t>& entangled = engine.state.entangled;
  const Scene scene = engine.context().scene;
  for (const BodyId fragment : fragments) {
    for (const std::uint32_t relative : relatives) {
      const std::uint64_t key = ordered_key(scene.bodies, relative, fragment.index);
      if (engine.contact_finder.overlap(scene, key, slop_share)) {
        entangled.insert(std::lower_bound(entangled.begin(), entangled.end(), key), key);
      }
    }
    relatives.push_back(fragment.index);
  }
}

/// The fragments of a body that is not dynamic are new to the books.
std::vector<BodyId> replace_by_fragments(Engine& engine, std::uint32_t parent,
                                         const SplitPlan& plan) {
  State& state = engine.state;
  const V2 gravity = engine.setup.gravity;
  const bool on_the_books = state.bodies.is_dynamic(parent);
  const Heritage heritage{
      static_cast<std::uint8_t>(flag::dynamic |
                                (state.bodies.flags[parent] & (flag::sensor | flag::crushable))),
      state.bodies.gravity_scale[parent], state.catalog->entries[parent].user_data};
  const double parent_angle = state.bodies.angle[parent];
  const AppliedForce* found = find_force(state.bodies, state.forces, parent);
  const AppliedForce applied = found != nullptr ? *found : AppliedForce{};
  const double parent_mass = state.bodies.mass[parent];
  const auto traits = next_generation(state.catalog->entries[parent].traits);
  BodyEvent event = body_event(engine, BodyEventType::split, parent);
  event.errors = plan.errors;
  event.unbooked = plan.unbooked;

  if (on_the_books) {
    Entry booked = plain(plan.booked);
    state.books.book(Account::split, booked);
    state.books.weigh(content_terms(state.bodies, parent, gravity));
    booked.energy -= plan.booked_potential;
    note_transfer(engine, Transfer::Kind::split, parent, booked);
  }
  note_split(state.books.pending_splits, plan.errors);
  state.books.book_energy(Account::split, -stored_share(engine, parent));
  erase_body(engine, parent);

  for (const Piece& piece : plan.fragments) {
    const std::uint32_t body =
        insert_body(engine, event.name + "/" + std::to_string(event.fragments.size()), piece,
                    heritage, traits_of_fragment(traits, piece, piece.angle - parent_angle));
    if (applied.body == parent) {
      const auto share_of = [&](const Wrench& whole) {
        const double share = piece.mass / parent_mass;
        return Wrench{share * whole.force, share * whole.torque};
      };
      edit_force(state.bodies, state.forces, body) = {body, share_of(applied.lasting),
                                                      share_of(applied.next)};
    }
    if (on_the_books) {
      state.books.book_energy(Account::split, stored_share(engine, body));
      state.books.weigh(content_terms(state.bodies, body, gravity));
    } else {
      book_holdings(engine, body, Account::spawn, 1);
    }
    note_transfer(engine, on_the_books ? Transfer::Kind::fragment : Transfer::Kind::spawn, body);
    event.fragments.push_back(engine.id_of(body));
  }
  std::vector<BodyId> fragments = event.fragments;
  engine.journal.note(std::move(event));
  return fragments;
}

}  // namespace
}  // namespace detail

std::vector<BodyId> World::split(BodyId body, const std::optional<Line>& line) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  const std::uint32_t parent = engine.slot(body);
  if (line) {
    require_finite(plain(line->point), "the point of a split's line");
    require_direction(plain(line->direction), "the direction of a split's line");
  }
  const SplitRule& rule = engine.state.catalog->traits(parent).split;
  const Piece piece = piece_of(engine, parent);
  std::optional<Line> nearest = line;
  if (nearest) {
    const V2 point = plain(nearest->point);
    nearest->point = exported(point + nearest_shift(engine.setup, point - piece.position));
  }
  if (nearest && !line_hits(piece, *nearest)) {
    return {};
  }
  if (rule.generations == 0U) {
    remove(body);
    return {};
  }
  const SplitMode way = mode_for(piece.shape, rule);
  require(!engine.state.catalog->traits(parent).inertia ||
              (way != SplitMode::cut && way != SplitMode::parts),
          "no pieces add up to an inertia that was given: split that body in \"halves\"");
  const std::vector<std::uint32_t> relatives = entangled_with(engine, parent);
  std::optional<ParentsObstacles> obstacles;
  if (const double reach = obstacle_reach(piece, rule);
      reach > 0 && is_finite(piece.position) && !engine.state.bodies.has(parent, flag::sensor)) {
    obstacles.emplace(*this, parent, reach, relatives);
  }
  Random random = engine.state.random;  // a split that misses or throws draws nothing
  const SplitPlan plan = plan_split(
      piece, rule, nearest, engine.state.bodies.gravity_scale[parent] * engine.setup.gravity,
      random, obstacles ? &*obstacles : nullptr);
  if (plan.fragments.empty()) {
    return {};
  }
  std::for_each(plan.fragments.begin(), plan.fragments.end(), check_weight);
  engine.state.random = random;
  const laws::Condition whole =
      engine.inspector ? engine.inspector->begin_deed(parent) : laws::Condition{};

  std::vector<BodyId> fragments = replace_by_fragments(engine, parent, plan);
  if (engine.inspector) {
    engine.inspector->check_split(fragments, whole, way == SplitMode::cut ? line : std::nullopt,
                                  way == SplitMode::parts ? &piece.shape : nullptr);
  }
  entangle(engine, fragments, relatives);
  return fragments;
}

}  // namespace invar2d
