#include <utility>

#include "laws/explain.hpp"
#include "math/convert.hpp"
#include "math/require.hpp"
#include "world/engine.hpp"

// Making a world, and reading from it.

namespace invar2d {

World::World(WorldDef def, WorldOptions options) {
  const detail::FloatMode mode;
  engine_ = std::make_unique<detail::Engine>(std::move(def), std::move(options));
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const WorldDef& World::def() const { return engine_->setup.def; }
std::uint64_t World::steps() const { return engine_->state.steps; }

bool World::exists(BodyId body) const { return engine_->exists(body); }

std::vector<BodyId> World::bodies() const {
  const detail::Bodies& all = engine_->state.bodies;
  std::vector<BodyId> ids;
  ids.reserve(all.count);
  for (std::uint32_t body = detail::first_body_slot; body < all.count; ++body) {
    if (all.has(body, detail::flag::alive)) {
      ids.push_back(engine_->id_of(body));
    }
  }
  return ids;
}

std::size_t World::dynamic_body_count() const { return engine_->census.dynamic_bodies; }

std::optional<BodyId> World::find(std::string_view name) const {
  const detail::Catalog& catalog = *engine_->state.catalog;
  const auto slots = static_cast<std::uint32_t>(catalog.entries.size());
  std::uint32_t first = slots;
  const auto try_body = [&](std::uint32_t body) {
    if (body < first && catalog.entries[body].traits && catalog.entries[body].name == name) {
      first = body;
    }
  };
  if (!name.empty()) {
    catalog.names.for_each_namesake(name, try_body);
  }
  for (std::uint32_t body = detail::first_body_slot; name.empty() && body < first; ++body) {
    try_body(body);
  }
  return first < slots ? std::optional{engine_->id_of(first)} : std::nullopt;
}

BodyState World::state(BodyId body) const { return engine_->body_state(engine_->any_slot(body)); }

const std::string& World::name(BodyId body) const {
  return engine_->state.catalog->entries[engine_->any_slot(body)].name;
}

const std::string& World::group(BodyId body) const {
  return engine_->state.catalog->traits(engine_->any_slot(body)).group;
}

const Shape& World::shape(BodyId body) const {
  return engine_->state.catalog->entries[engine_->slot(body)].shape;
}

BodyDef World::describe(BodyId body) const {
  const std::uint32_t slot = engine_->slot(body);
  const detail::CatalogEntry& entry = engine_->state.catalog->entries[slot];
  const BodyState now = engine_->body_state(slot);
  BodyDef def{entry.name, now.type, entry.shape, now.position, now.angle, now.velocity, now.spin};
  detail::copy_traits(*entry.traits, def);
  if (now.type == BodyType::dynamic) {
    def.mass = now.mass;
  }
  def.sensor = engine_->state.bodies.has(slot, detail::flag::sensor);
  def.crushable = engine_->state.bodies.has(slot, detail::flag::crushable);
  def.user_data = entry.user_data;
  def.gravity_scale = engine_->state.bodies.gravity_scale[slot];
  if (const auto* applied = find_force(engine_->state.bodies, engine_->state.forces, slot)) {
    def.force = exported(applied->lasting.force);
    def.torque = applied->lasting.torque;
  }
  return def;
}

std::uint64_t World::user_data(BodyId body) const {
  return engine_->state.catalog->entries[engine_->any_slot(body)].user_data;
}

void World::set_user_data(BodyId body, std::uint64_t data) {
  const std::uint32_t slot = engine_->slot(body);
  engine_->edit_catalog().entries[slot].user_data = data;
}

const Events& World::events() const { return engine_->journal.closed(); }
const Events& World::pending_events() const { return engine_->journal.pending(); }

std::vector<Touch> World::touches() const {
  const detail::FloatMode mode;
  std::vector<Touch> touches;
  touches.reserve(engine_->state.touches.size());
  for (const detail::PairTouch& touch : engine_->state.touches) {
    if (touch.gone != 0) {
      continue;
    }
    touches.push_back({engine_->id_of(touch.a), engine_->id_of(touch.b), exported(touch.point),
                       exported(touch.normal), touch.depth, detail::part_index(touch.part_a),
                       detail::part_index(touch.part_b),
                       exported(touch.impulse / engine_->setup.def.dt),
                       is_sensed(engine_->state.bodies, touch)});
  }
  return touches;
}

double World::deepest_overlap() const { return engine_->state.deepest_overlap; }
const StepAudit& World::audit() const { return engine_->audit; }

Ledger World::ledger() const {
  const detail::FloatMode mode;
  Ledger ledger = summarise(engine_->state.books);
  if (engine_->inspector) {
    ledger.laws.values = engine_->state.laws.worst;
    ledger.numerical = engine_->state.laws.numerical;
  }
  return ledger;
}

LawFinding World::law_finding(Law law) const {
  detail::require(engine_->inspector != nullptr, "a finding needs WorldOptions::laws");
  detail::require(static_cast<std::size_t>(law) < law_names.size(), "there is no such law");
  const auto name_of = [&](BodyId body) {
    std::string found = exists(body) ? name(body) : "";
    for (const Events* all : {&events(), &pending_events()}) {
      for (const BodyEvent& event : all->bodies) {
        found = event.body == body ? event.name : found;
      }
    }
    return found.empty() ? "#" + std::to_string(body.index) : found;
  };
  return detail::laws::explain(engine_->inspector->closed(law), name_of);
}

BodyBooks World::body_books(BodyId body) const {
  detail::require(engine_->options.body_books, "a body's books need WorldOptions::body_books");
  return engine_->body_ledger.closed(engine_->slot(body));
}

std::span<const Transfer> World::transfers() const {
  detail::require(engine_->options.body_books, "transfers need WorldOptions::body_books");
  return engine_->body_ledger.transfers();
}

const Counters& World::counters() const { return engine_->state.counters; }
BroadPhase World::broad_phase() const { return engine_->neighbours.kind(); }
const StageSeconds& World::stage_seconds() const { return engine_->stage_seconds; }

}  // namespace invar2d
