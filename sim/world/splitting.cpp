#include <algorithm>

#include "math/convert.hpp"
#include "model/require.hpp"
#include "world/lifetime.hpp"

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
    piece.mass = entry.traits->latent_mass.value_or(density * entry.shape.area());
    piece.inertia = inertia_of(entry.shape, piece.mass);
  }
  return piece;
}

std::shared_ptr<const Traits> next_generation(std::shared_ptr<const Traits> parent) {
  if (!parent->split.generations && !parent->latent_mass) {
    return parent;
  }
  auto traits = std::make_shared<Traits>(*parent);
  traits->latent_mass.reset();
  if (traits->split.generations) {
    --*traits->split.generations;
  }
  seal(*traits);
  return traits;
}

/// Fragments that merely touch, as those of a cut do, collide from the start.
void entangle(Engine& engine, const std::vector<BodyId>& fragments) {
  std::vector<std::uint64_t>& entangled = engine.state.entangled;
  const Scene scene = engine.context().scene;
  for (std::size_t second = 1; second < fragments.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const std::uint64_t key =
          ordered_key(scene.bodies, fragments[first].index, fragments[second].index);
      if (engine.contact_finder.overlap(scene, key, slop_share)) {
        entangled.insert(std::lower_bound(entangled.begin(), entangled.end(), key), key);
      }
    }
  }
}

/// The fragments of a body that is not dynamic are new to the books.
std::vector<BodyId> replace_by_fragments(Engine& engine, std::uint32_t parent,
                                         const SplitPlan& plan) {
  State& state = engine.state;
  const V2 gravity = engine.setup.gravity;
  const bool on_the_books = state.bodies.is_dynamic(parent);
  const std::uint8_t kind = flag::dynamic | (state.bodies.flags[parent] & flag::sensor);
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
    const std::uint32_t body = insert_body(
        engine, event.name + "/" + std::to_string(event.fragments.size()), piece, kind, traits);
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
  if (rule.generations == 0U) {
    remove(body);
    return {};
  }
  const Piece piece = piece_of(engine, parent);
  std::optional<Line> nearest = line;
  if (nearest) {
    const V2 point = plain(nearest->point);
    nearest->point = exported(point + nearest_shift(engine.setup, point - piece.position));
  }
  Random random = engine.state.random;  // a split that misses or throws draws nothing
  const SplitPlan plan = plan_split(piece, rule, nearest, engine.setup.gravity, random);
  if (plan.fragments.empty()) {
    return {};
  }
  std::for_each(plan.fragments.begin(), plan.fragments.end(), check_weight);
  engine.state.random = random;
  std::vector<BodyId> fragments = replace_by_fragments(engine, parent, plan);
  entangle(engine, fragments);
  return fragments;
}

}  // namespace invar2d
