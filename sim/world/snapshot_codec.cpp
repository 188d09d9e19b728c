// Between a state and its stored columns. One walk over the fields serves both ways.

#include <bit>
#include <invar2d/snapshot.hpp>
#include <limits>
#include <utility>

#include "geometry/compound.hpp"
#include "math/float_mode.hpp"
#include "math/require.hpp"
#include "model/trait_table.hpp"
#include "world/fields.hpp"
#include "world/state_check.hpp"
#include "world/stored_columns.hpp"

namespace invar2d::detail {
namespace {

/// The catalog as it is stored: each polygon and each set of traits once, and bodies by number.
struct StoredCatalog {
  struct ShapeLink {
    std::uint64_t polygon = 0;  ///< from 1; 0 for a disc
    double radius = 0;
  };
  struct LinkedPart {
    ShapeLink shape;  ///< to an earlier polygon
    V2 position;
    double angle = 0;
    Material material;
    std::string name;
    bool sensor = false;
  };
  /// What a `Polygon` declares.
  struct Outline {
    std::vector<V2> points;
    V2 centroid;
    ShapeKind kind = ShapeKind::polygon;
    double skin = 0;
    bool loop = false;
    double density = 0;
    std::vector<LinkedPart> parts;
  };
  struct Kind {
    Traits traits;
    std::vector<ShapeLink> child_shapes;
  };
  struct Body {
    std::string name;
    ShapeLink shape;
    std::uint64_t kind = 0;  ///< from 1; 0 in a free slot
    std::uint64_t user_data = 0;
  };

  std::vector<Outline> polygons;
  std::vector<Kind> kinds;
  std::vector<Body> bodies;
};

template <class Visit, class Record>
void for_each_stored_member(const Visit& visit, Record& record) {
  if constexpr (AllOf<StoredCatalog, Record>) {
    visit("polygons", record.polygons), visit("kinds", record.kinds),
        visit("bodies", record.bodies);
  } else if constexpr (AllOf<StoredCatalog::Outline, Record>) {
    visit("points", record.points), visit("centroid", record.centroid), visit("kind", record.kind);
    visit("skin", record.skin), visit("loop", record.loop), visit("density", record.density);
    visit("parts", record.parts);
  } else if constexpr (AllOf<StoredCatalog::LinkedPart, Record>) {
    visit("shape", record.shape), visit("position", record.position), visit("angle", record.angle);
    visit("material", record.material), visit("name", record.name), visit("sensor", record.sensor);
  } else if constexpr (AllOf<Material, Record>) {
    for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
      if constexpr (std::same_as<Owner, Material>) {
        visit(row.column, record.*row.member);
      }
    });
  } else if constexpr (AllOf<StoredCatalog::ShapeLink, Record>) {
    visit("polygon", record.polygon), visit("radius", record.radius);
  } else if constexpr (AllOf<StoredCatalog::Body, Record>) {
    visit("name", record.name), visit("shape", record.shape), visit("kind", record.kind);
    visit("user_data", record.user_data);
  } else if constexpr (AllOf<StoredCatalog::Kind, Record>) {
    for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
      if constexpr (!std::same_as<Owner, SplitRule>) {
        visit(row.column, row.in(record.traits));
      }
    });
    visit("split", record.traits.split), visit("child_shapes", record.child_shapes);
  } else if constexpr (AllOf<SplitRule, Record>) {
    for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
      // The kind has the shapes, as links.
      if constexpr (std::same_as<Owner, SplitRule> && !std::same_as<Value, std::vector<Shape>>) {
        visit(row.column, record.*row.member);
      }
    });
  } else {
    for_each_member(visit, record);
  }
}

/// Stores a shape's polygon, after those of its parts, unless `numbers` has it already.
StoredCatalog::ShapeLink link_shape(const Shape& shape,
                                    std::map<const Polygon*, std::uint64_t>& numbers,
                                    StoredCatalog& stored) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (polygon == nullptr) {
    return {0, shape.radius()};
  }
  if (!numbers.contains(polygon)) {
    StoredCatalog::Outline outline{polygon->outline, polygon->centroid, polygon->kind,
                                   polygon->skin,    polygon->loop,     polygon->density};
    for (const Part& part : polygon->parts) {
      outline.parts.push_back({link_shape(part.shape, numbers, stored), position_of(part),
                               part.angle, part.material, part.name, part.sensor});
    }
    stored.polygons.push_back(std::move(outline));
    numbers[polygon] = stored.polygons.size();
  }
  return {numbers[polygon]};
}

StoredCatalog stored_catalog(const Catalog& catalog) {
  StoredCatalog stored;
  std::map<const Polygon*, std::uint64_t> polygon_numbers;
  std::map<std::uint64_t, std::uint64_t> kind_numbers;
  const auto link = [&](const Shape& shape) { return link_shape(shape, polygon_numbers, stored); };
  for (const auto& [name, shape, traits, user_data] : catalog.entries) {
    if (traits && kind_numbers.try_emplace(traits->signature, stored.kinds.size() + 1).second) {
      StoredCatalog::Kind& kind = stored.kinds.emplace_back(StoredCatalog::Kind{*traits});
      for (const Shape& child : traits->split.child_shapes) {
        kind.child_shapes.push_back(link(child));
      }
    }
    stored.bodies.push_back(
        {name, link(shape), traits ? kind_numbers[traits->signature] : 0, user_data});
  }
  return stored;
}

Catalog catalog_from(StoredCatalog stored) {
  std::vector<Shape> polygons;
  const auto shape_of = [&](const StoredCatalog::ShapeLink& link) {
    require(link.polygon <= polygons.size(), "the snapshot names a polygon that it lacks");
    return link.polygon == 0 ? Shape::circle(link.radius) : polygons[link.polygon - 1];
  };
  for (StoredCatalog::Outline& each : stored.polygons) {
    Polygon declared{each.kind, std::move(each.points), each.skin,    each.loop,
                     {},        each.density,           each.centroid};
    for (StoredCatalog::LinkedPart& part : each.parts) {
      declared.parts.push_back({shape_of(part.shape), exported(part.position), part.angle,
                                part.material, std::move(part.name), part.sensor});
    }
    polygons.push_back(ShapeAccess::rebuild(std::move(declared)));
  }
  std::vector<std::shared_ptr<const Traits>> kinds{nullptr};
  for (auto& [traits, child_shapes] : stored.kinds) {
    for (const StoredCatalog::ShapeLink& child : child_shapes) {
      traits.split.child_shapes.push_back(shape_of(child));
    }
    seal(traits);
    kinds.push_back(std::make_shared<const Traits>(std::move(traits)));
  }
  Catalog catalog;
  for (StoredCatalog::Body& body : stored.bodies) {
    require(body.kind < kinds.size(), "the snapshot names a kind of body that it lacks");
    catalog.put(static_cast<std::uint32_t>(catalog.entries.size()),
                {std::move(body.name), shape_of(body.shape), kinds[body.kind], body.user_data});
  }
  return catalog;
}

struct ColumnWriter {
  static constexpr bool reads = false;

  static void number(StoredColumn& column, double value) {
    column.words.push_back(std::bit_cast<std::uint64_t>(value));
  }
  static void number(StoredColumn& column, char value) {
    column.words.push_back(static_cast<unsigned char>(value));
  }
  static void number(StoredColumn& column, auto value) {
    column.words.push_back(static_cast<std::uint64_t>(value));
  }
  static void length(StoredColumn& column, const auto& list) { number(column, list.size()); }
};

/// A field that the snapshot lacks keeps its default.
struct ColumnReader {
  static constexpr bool reads = true;
  /// Every item takes a word, so this bounds the memory that false lengths can claim.
  std::size_t items_left = 0;

  template <class Value>
  static void number(StoredColumn& column, Value& value) {
    if (column.words.empty()) {
      return;
    }
    require(column.words_read < column.words.size(), "a field of the snapshot has too few values");
    const std::uint64_t word = column.words[column.words_read++];
    if constexpr (std::is_floating_point_v<Value>) {
      value = std::bit_cast<double>(word);
    } else {
      require(word <= std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * sizeof(Value)),
              "a value of the snapshot is out of range");
      value = static_cast<Value>(word);
    }
  }
  void length(StoredColumn& column, auto& list) {
    std::size_t length = 0;
    number(column, length);
    require(length <= items_left, "a list of the snapshot is too long");
    items_left -= length;
    list.resize(length);
  }
};

template <class Coder, class Value>
void code_value(Coder& coder, StoredColumn& column, Value& value) {
  using Plain = std::remove_const_t<Value>;
  if constexpr (std::is_arithmetic_v<Plain> || std::is_enum_v<Plain>) {
    coder.number(column, value);
  } else if constexpr (AllOf<std::shared_ptr<const Catalog>, Value>) {
    StoredCatalog stored = Coder::reads ? StoredCatalog() : stored_catalog(*value);
    code_value(coder, column, stored);
    if constexpr (Coder::reads) {
      value = std::make_shared<Catalog>(catalog_from(std::move(stored)));
    }
  } else if constexpr (std::same_as<Plain, Vec2>) {
    coder.number(column["x"], value.x());
    coder.number(column["y"], value.y());
  } else if constexpr (requires { value.has_value(); }) {
    bool given = value.has_value();
    coder.number(column["given"], given);
    if (given) {
      if constexpr (Coder::reads) {
        value.emplace();
      }
      coder.number(column, *value);
    }
  } else if constexpr (requires { value.size(); }) {
    if constexpr (requires { value.capacity(); }) {
      coder.length(column["count"], value);
    }
    StoredColumn& items = column["items"];
    for (auto& item : value) {
      // An earlier revision had fewer accounts.
      if constexpr (Coder::reads && AllOf<Books::Accounts, Value>) {
        const StoredColumn& masses = items["mass"]["high"];
        if (masses.words_read == masses.words.size()) {
          break;
        }
      }
      code_value(coder, items, item);
    }
  } else {
    for_each_stored_member(
        [&](const char* name, auto& member) { code_value(coder, column[name], member); }, value);
  }
}

template <class Coder, class AnyState>
void code_state(Coder coder, StoredColumn& root, AnyState& state) {
  for_each_field([&](Field field, auto& member) { code_value(coder, root[field.name], member); },
                 state);
}

/// A column that an earlier revision did not have is all zeros, but for those that were implied:
/// every body had its full weight, and all went by their slots.
void fill_missing_columns(State& state) {
  Bodies& bodies = state.bodies;
  if (state.joint_user_data.empty()) {
    state.joint_user_data.resize(state.joints.size());
  }
  if (bodies.birth.empty()) {
    for (std::uint32_t body = 0; body < bodies.flags.size(); ++body) {
      const bool alive = bodies.has(body, flag::alive);
      bodies.birth.push_back(alive ? bodies.births++ : 0);
      bodies.gravity_scale.push_back(alive && body >= first_body_slot ? 1 : 0);
    }
    for (Joint& joint : state.joints) {
      joint.birth = joint.alive != 0 ? bodies.births++ : 0;
      joint.span = joint.length;
    }
  }
  for_each_field(
      [&](Field field, auto& member) {
        if constexpr (requires { member.front() + member.capacity(); }) {
          if (field.kind == Field::Kind::body_column && member.empty()) {
            member.resize(state.bodies.padded_count());
          }
        }
      },
      state);
}

}  // namespace
}  // namespace invar2d::detail

namespace invar2d {

std::vector<std::uint8_t> Snapshot::encode() const {
  detail::require(state_ && state_->catalog, "the snapshot is empty");
  detail::StoredColumn root;
  code_state(detail::ColumnWriter{}, root, std::as_const(*state_));
  return columns_to_bytes(root);
}

Snapshot Snapshot::decode(std::span<const std::uint8_t> bytes) {
  const detail::FloatMode mode;
  detail::StoredColumn root = detail::columns_from_bytes(bytes);
  Snapshot snapshot;
  code_state(detail::ColumnReader{bytes.size() / sizeof(std::uint64_t)}, root, *snapshot.state_);
  detail::require(root.read_evenly(), "a field of the snapshot has too many values");
  detail::fill_missing_columns(*snapshot.state_);
  check_state(*snapshot.state_);
  return snapshot;
}

}  // namespace invar2d
