#include "world/lifetime.hpp"

#include <algorithm>
#include <utility>

#include "joints/spring_joint.hpp"
#include "math/convert.hpp"
#include "model/require.hpp"
#include "world/fields.hpp"

namespace invar2d::detail {
namespace {

/// Calls `visit(column)` for each column of the bodies.
template <class Visit>
void for_each_column(State& state, const Visit& visit) {
  for_each_field(
      [&](Field field, auto& member) {
        if constexpr (requires { member.front() + member.capacity(); }) {
          if (field.kind == Field::Kind::body_column) {
            visit(member);
          }
        }
      },
      state);
}

std::uint32_t take_slot(Engine& engine) {
  Bodies& bodies = engine.state.bodies;
  if (!bodies.free_slots.empty()) {
    const std::uint32_t body = bodies.free_slots.back();
    bodies.free_slots.pop_back();
    bodies.in_birth_order = 0;
    return body;
  }
  if (bodies.count == bodies.padded_count()) {
    for_each_column(engine.state,
                    [&](auto& column) { column.resize(bodies.count + column_padding); });
  }
  engine.edit_catalog().entries.emplace_back();
  return bodies.count++;
}

std::uint8_t flags_from(const Traits& traits, std::uint8_t kind) {
  const bool particular = !traits.group.empty() || !traits.ignore.empty() ||
                          traits.material.restitution || traits.material.friction;
  const bool damped =
      (kind & flag::dynamic) != 0 && (traits.damping > 0 || traits.spin_damping > 0);
  return flag::alive | kind | (particular ? flag::particular : 0) | (damped ? flag::damped : 0);
}

void check_body(const BodyDef& def) {
  require_finite(plain(def.position), "position");
  require_finite(def.angle, "angle");
  require_finite(plain(def.velocity), "velocity");
  require_finite(def.spin, "spin");
  require(def.type != BodyType::fixed || (plain(def.velocity) == V2{} && def.spin == 0),
          "a static body cannot have a velocity or a spin; make it kinematic");
  require_finite(plain(def.force), "force");
  require_finite(def.torque, "torque");
  require_finite(def.gravity_scale, "gravity_scale");
  require(def.type == BodyType::dynamic || (plain(def.force) == V2{} && def.torque == 0),
          "only a dynamic body can have a force or a torque");
  check_traits(def);
}

std::shared_ptr<const Traits> traits_of(Engine& engine, const BodyDef& def) {
  Traits traits = traits_from(def);
  if (!engine.last_traits || engine.last_traits->signature != traits.signature) {
    engine.last_traits = std::make_shared<const Traits>(std::move(traits));
  }
  return engine.last_traits;
}

}  // namespace

void add_surroundings(Engine& engine) {
  Bodies& bodies = engine.state.bodies;
  for (const char* name : {"walls", "tiles"}) {
    Traits traits;
    traits.group = name;
    seal(traits);
    const std::uint32_t slot =
        insert_body(engine, name, {}, {}, std::make_shared<const Traits>(std::move(traits)));
    bodies.radius[slot] = bodies.thickness[slot] = 0;
    // Their group matters only to a body with a group or a list of its own, or to a listed pair.
    bodies.flags[slot] = flag::alive | (engine.setup.pairs.empty() ? 0 : flag::particular);
  }
  if (const auto& tiles = engine.setup.def.tiles) {
    bodies.thickness[tiles_slot] = 0.5 * std::min(tiles->tile_width, tiles->tile_height);
  }
}

void check_weight(const Piece& piece) {
  require(std::isnormal(piece.mass) && std::isnormal(piece.inertia),
          "the body's mass or inertia is too small or too large to compute with");
}

std::uint32_t insert_body(Engine& engine, std::string name, const Piece& piece,
                          const Heritage& heritage, std::shared_ptr<const Traits> traits) {
  Bodies& bodies = engine.state.bodies;
  const std::uint32_t body = take_slot(engine);
  const Polygon* polygon = ShapeAccess::polygon(piece.shape);
  const std::uint8_t kind = heritage.kind;
  const bool dynamic = (kind & flag::dynamic) != 0;
  bodies.set_position(body, piece.position);
  bodies.angle[body] = piece.angle;
  bodies.set_motion(body, {piece.velocity, piece.spin});
  bodies.mass[body] = dynamic ? piece.mass : 0;
  bodies.inertia[body] = dynamic ? piece.inertia : 0;
  bodies.radius[body] = piece.shape.radius();
  bodies.thickness[body] = polygon != nullptr ? polygon->half_thickness : piece.shape.radius();
  bodies.lever[body] = polygon != nullptr ? longest_lever(*polygon) : 0;
  bodies.flags[body] = flags_from(*traits, kind) | (polygon != nullptr ? flag::polygon : 0);
  bodies.gravity_scale[body] = heritage.gravity_scale;
  bodies.birth[body] = bodies.births++;
  ++bodies.generation[body];
  CatalogEntry& entry = engine.edit_catalog().entries[body];
  entry = {std::move(name), piece.shape, std::move(traits)};
  bodies.signature[body] = signature_of(entry);
  if (engine.options.body_books) {
    engine.body_ledger.open(bodies, body);
  }
  count_body(bodies, *engine.state.catalog, body, 1, engine.census);
  engine.neighbours.insert(engine.context().scene, body);
  engine.stored_energy.reset();
  engine.disturb_overlapped(body);
  if (engine.inspector) {
    engine.inspector->note_birth(body);
  }
  return body;
}

void erase_joint(Engine& engine, std::uint32_t slot) {
  Joint& joint = engine.state.joints[slot];
  for (const std::uint32_t body : {joint.a, joint.b}) {
    engine.sleep.disturb(body);
    engine.mechanisms.note_change(body);
  }
  if (engine.inspector) {
    engine.inspector->note_unjoined(slot);
  }
  engine.joint_graph.remove(slot);
  joint = {joint.generation};
  engine.state.free_joints.push_back(slot);
  engine.stored_energy.reset();
}

void erase_body(Engine& engine, std::uint32_t body) {
  State& state = engine.state;
  const Deliberate deliberate(engine, body);
  engine.disturb_around(body);
  std::vector<std::uint64_t> ended;
  engine.touch_index.for_each(state.touches, body, [&](PairTouch& touch) {
    ended.push_back(touch.key());
    touch.gone = 1;
  });
  std::sort(ended.begin(), ended.end(),
            [&](std::uint64_t p, std::uint64_t q) { return is_older_pair(state.bodies, p, q); });
  for (const std::uint64_t key : ended) {
    engine.journal.end_contact(state.bodies, {first_of(key), second_of(key)});
  }
  engine.warm_start_index.for_each(state.warm_starts, body, [](WarmStart& warm) { warm.gone = 1; });
  std::erase_if(state.entangled,
                [&](std::uint64_t key) { return first_of(key) == body || second_of(key) == body; });
  engine.joint_graph.for_each_joint(body, [&](std::uint32_t joint) { erase_joint(engine, joint); });
  erase_force(state.bodies, state.forces, body);
  count_body(state.bodies, *state.catalog, body, -1, engine.census);

  const std::uint32_t generation = state.bodies.generation[body];
  for_each_column(state, [&](auto& column) { column[body] = 0; });
  state.bodies.generation[body] = generation;
  state.bodies.free_slots.push_back(body);
  engine.edit_catalog().entries[body] = {};
  if (engine.options.body_books) {
    engine.body_ledger.open(state.bodies, body);
  }
  engine.neighbours.erase(engine.context().scene, body);
  engine.stored_energy.reset();
}

double stored_share(Engine& engine, std::uint32_t body) {
  double share = attraction_share(engine.context(), body);
  engine.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
    if (const Joint& joint = engine.state.joints[slot]; joint.is_spring()) {
      share += spring_energy(joint, engine.state.bodies);
    }
  });
  engine.state.books.weigh({0, 0, 0, std::abs(share)});
  return share;
}

void book_holdings(Engine& engine, std::uint32_t body, Account account, double sign) {
  const Bodies& bodies = engine.state.bodies;
  const V2 gravity = engine.setup.gravity;
  Entry held = content_of(bodies, body);
  held.energy += stored_share(engine, body) -
                 dot(held.mass * bodies.gravity_scale[body] * gravity, bodies.position(body));
  engine.state.books.book(account, sign > 0 ? held : -held);
  engine.state.books.weigh(content_terms(bodies, body, gravity));
}

void note_transfer(Engine& engine, Transfer::Kind kind, std::uint32_t body, const Entry& booked) {
  if (engine.options.body_books && engine.state.bodies.is_dynamic(body)) {
    engine.body_ledger.note({kind, engine.id_of(body), engine.state.catalog->entries[body].name,
                             engine.body_state(body), exported(engine.body_ledger.received(body)),
                             exported(booked)});
  }
}

BodyEvent body_event(const Engine& engine, BodyEventType type, std::uint32_t body) {
  const CatalogEntry& entry = engine.state.catalog->entries[body];
  return {type, engine.id_of(body), entry.name, entry.traits->group, {}, {}, {}};
}

}  // namespace invar2d::detail

namespace invar2d {

BodyId World::spawn(const BodyDef& def) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  check_body(def);
  const double mass =
      def.mass.value_or(def.material.density.value_or(engine.setup.def.density) * def.shape.area());
  const Piece piece{
      def.shape,           mass,    inertia_of(def.shape, mass), plain(def.position), def.angle,
      plain(def.velocity), def.spin};
  check_weight(piece);
  const std::uint8_t moves = def.type == BodyType::kinematic ? flag::kinematic : 0;
  const std::uint8_t kind = (def.type == BodyType::dynamic ? flag::dynamic : moves) |
                            (def.sensor ? flag::sensor : 0) | (def.crushable ? flag::crushable : 0);
  const std::uint32_t body =
      insert_body(engine, def.name, piece, {kind, def.gravity_scale}, traits_of(engine, def));
  if (const Wrench applied{plain(def.force), def.torque}; applied != Wrench{}) {
    edit_force(engine.state.bodies, engine.state.forces, body).lasting = applied;
  }
  if (engine.inspector) {
    engine.inspector->check_declared(body, def);
  }
  book_holdings(engine, body, Account::spawn, 1);
  note_transfer(engine, Transfer::Kind::spawn, body);
  engine.journal.note(body_event(engine, BodyEventType::spawn, body));
  return engine.id_of(body);
}

void World::remove(BodyId body) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  const std::uint32_t slot = engine.slot(body);
  book_holdings(engine, slot, Account::remove, -1);
  note_transfer(engine, Transfer::Kind::remove, slot);
  engine.journal.note(body_event(engine, BodyEventType::remove, slot));
  erase_body(engine, slot);
}

}  // namespace invar2d
