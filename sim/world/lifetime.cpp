#include "world/lifetime.hpp"

#include <algorithm>
#include <utility>

#include "geometry/compound.hpp"
#include "joints/spring_joint.hpp"
#include "math/convert.hpp"
#include "math/require.hpp"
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
  engine.edit_catalog().put(bodies.count, {});
  return bodies.count++;
}

bool sets_a_surface(const Material& material) { return material.restitution || material.friction; }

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
  require(def.type <= BodyType::kinematic, "the body is of no known type");
  require(!def.fixed_rotation || def.spin == 0, "a body with a fixed rotation cannot have a spin");
  const Polygon* polygon = ShapeAccess::polygon(def.shape);
  require(def.type != BodyType::dynamic || polygon == nullptr || !polygon->has_lines,
          "a segment or a chain has no area, so its body must be static or kinematic");
  require(def.split.mode != SplitMode::parts || def.shape.kind() == ShapeKind::compound,
          "only a body of parts can be split into \"parts\"");
  for (const Shape& child : def.split.child_shapes) {
    require(child.is_circle() || !ShapeAccess::polygon(child)->has_lines,
            "a segment or a chain cannot be a fragment's shape");
  }
}

}  // namespace

Piece checked_piece(const Engine& engine, const BodyDef& def) {
  check_body(def);
  const double density = def.material.density.value_or(engine.setup.def.density);
  Piece piece{weighed_at(def.shape, density),
              0,
              0,
              plain(def.position),
              def.angle,
              plain(def.velocity),
              def.spin};
  if (piece.shape.area() > 0) {
    piece.mass = def.mass.value_or(mass_of(piece.shape, density));
    piece.inertia = def.inertia.value_or(inertia_of(piece.shape, piece.mass));
    check_weight(piece);
  }
  return piece;
}

std::uint8_t kind_of(const BodyDef& def) {
  const std::uint8_t moves = def.type == BodyType::kinematic ? flag::kinematic : 0;
  return (def.type == BodyType::dynamic ? flag::dynamic : moves) | (def.sensor ? flag::sensor : 0) |
         (def.crushable ? flag::crushable : 0);
}

std::uint8_t features_of(const CatalogEntry& entry) {
  const Traits& traits = *entry.traits;
  unsigned features = (traits.fixed_rotation ? feature::fixed_rotation : 0U) |
                      (plain(traits.one_way) != V2{} ? feature::one_way : 0U) |
                      (plain(traits.surface_velocity) != V2{} ? feature::conveyor : 0U);
  if (const Polygon* polygon = ShapeAccess::polygon(entry.shape)) {
    features |=
        (polygon->has_lines ? feature::lines : 0U) | (polygon->skin > 0 ? feature::skinned : 0U);
  }
  for (const Part& part : entry.shape.parts()) {
    features |= feature::compound | (part.sensor ? feature::sensor_parts : 0U) |
                (sets_a_surface(part.material) ? feature::part_materials : 0U);
  }
  return static_cast<std::uint8_t>(features);
}

void classify(State& state, std::uint32_t body, std::uint8_t kind) {
  const CatalogEntry& entry = state.catalog->entries[body];
  const Traits& traits = *entry.traits;
  Bodies& bodies = state.bodies;
  bodies.features[body] = features_of(entry);
  const bool particular = !traits.group.empty() || !traits.ignore.empty() ||
                          sets_a_surface(traits.material) || traits.material.rolling_resistance ||
                          bodies.uses(body, feature::compound);
  const bool damped =
      (kind & flag::dynamic) != 0 && (traits.damping > 0 || traits.spin_damping > 0);
  bodies.flags[body] = flag::alive | kind | (particular ? flag::particular : 0) |
                       (damped ? flag::damped : 0) | (entry.shape.is_circle() ? 0 : flag::polygon);
  bodies.signature[body] = signature_of(entry);
}

std::shared_ptr<const Traits> traits_of(Engine& engine, const BodyDef& def) {
  Traits traits = traits_from(def);
  if (!engine.last_traits || engine.last_traits->signature != traits.signature) {
    engine.last_traits = std::make_shared<const Traits>(std::move(traits));
  }
  return engine.last_traits;
}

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
    for (const TileGrid::Kind& kind : engine.setup.tiles->kinds) {
      if (kind.polygon) {
        bodies.thickness[tiles_slot] =
            std::min(bodies.thickness[tiles_slot], kind.polygon->half_thickness);
        bodies.features[tiles_slot] |= kind.polygon->has_lines ? feature::lines : 0;
      }
      if (sets_a_surface(kind.material)) {
        bodies.flags[tiles_slot] |= flag::particular;
        bodies.features[tiles_slot] |= feature::part_materials;
      }
      bodies.features[tiles_slot] |= kind.one_way != V2{} ? feature::one_way : 0;
    }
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

  bodies.gravity_scale[body] = heritage.gravity_scale;
  bodies.birth[body] = bodies.births++;
  ++bodies.generation[body];
  engine.edit_catalog().put(body, {std::move(name), engine.shapes.shared(piece.shape),
                                   std::move(traits), heritage.user_data});
  classify(engine.state, body, kind);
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
  engine.state.joint_user_data[slot] = 0;
  engine.state.free_joints.push_back(slot);
  engine.stored_energy.reset();
}

void remove_joint(Engine& engine, std::uint32_t slot) {
  if (const Joint& joint = engine.state.joints[slot]; joint.has_spring()) {
    engine.state.books.book_energy(Account::remove, -spring_energy(joint, engine.state.bodies));
  }
  erase_joint(engine, slot);
}

void erase_body(Engine& engine, std::uint32_t body) {
  State& state = engine.state;
  const Deliberate deliberate(engine, body);
  engine.disturb_around(body);
  std::vector<PairTouch> ended;
  engine.touch_index.for_each(state.touches, body, [&](PairTouch& touch) {
    ended.push_back(touch);
    touch.gone = 1;
  });
  std::stable_sort(ended.begin(), ended.end(), [&](const PairTouch& p, const PairTouch& q) {
    return is_older_pair(state.bodies, p.key(), q.key());
  });
  for (const PairTouch& touch : ended) {
    engine.journal.end_contact(state.bodies, touch);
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
  engine.edit_catalog().put(body, {});
  if (engine.options.body_books) {
    engine.body_ledger.open(state.bodies, body);
  }
  engine.neighbours.erase(engine.context().scene, body);
  engine.stored_energy.reset();
}

double stored_share(Engine& engine, std::uint32_t body) {
  double share = attraction_share(engine.context(), body);
  engine.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
    if (const Joint& joint = engine.state.joints[slot]; joint.has_spring()) {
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
  return {type, engine.id_of(body), entry.name,     entry.traits->group, {}, {},
          {},   entry.shape,        entry.user_data};
}

}  // namespace invar2d::detail

namespace invar2d {

BodyId World::spawn(const BodyDef& def) {
  using namespace detail;
  const FloatMode mode;
  Engine& engine = *engine_;
  const Piece piece = checked_piece(engine, def);
  const std::uint32_t body =
      insert_body(engine, def.name, piece, {kind_of(def), def.gravity_scale, def.user_data},
                  traits_of(engine, def));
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
