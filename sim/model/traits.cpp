#include "model/traits.hpp"

#include <array>
#include <cmath>
#include <invar2d/error.hpp>

#include "geometry/compound.hpp"
#include "geometry/shape_access.hpp"
#include "math/hashing.hpp"
#include "model/trait_table.hpp"

namespace invar2d::detail {
namespace {

template <class Value>
concept ScalarTrait = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
concept NumberTrait = ScalarTrait<Value> || requires(Value value) {
  value.has_value();
};

double hashed_number(ScalarTrait auto value) { return static_cast<double>(value); }

template <class Number>
double hashed_number(const std::optional<Number>& value) {
  constexpr double unset = -1;  // no optional trait may be negative
  return value ? static_cast<double>(*value) : unset;
}

std::uint64_t hash_item(const std::string& group, std::uint64_t seed) {
  const std::uint64_t key = group_key(group);
  return hash_bytes(&key, sizeof key, seed);
}

std::uint64_t hash_item(const Shape& shape, std::uint64_t seed) { return hash_shape(shape, seed); }

/// Names give the seed, the numbers are one block, and the items of lists follow. Stored snapshots
/// hold signatures that were made in this order.
std::uint64_t hash_traits(const Traits& traits) {
  static const Traits unset;
  std::array<double, 3 * std::tuple_size_v<decltype(trait_table)>> numbers{};
  std::size_t count = 0;
  std::size_t rows = 0;
  std::uint64_t hash = 0;
  for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
    const Value& value = row.in(traits);
    ++rows;
    if constexpr (std::same_as<Value, Vec2>) {
      if (plain(value) != V2{}) {
        numbers[count++] = static_cast<double>(rows);
        numbers[count++] = value.x();
        numbers[count++] = value.y();
      }
    } else if constexpr (NumberTrait<Value>) {
      if (rows <= always_hashed_traits) {
        numbers[count++] = hashed_number(value);
      } else if (value != row.in(unset)) {
        numbers[count++] = static_cast<double>(rows);
        numbers[count++] = hashed_number(value);
      }
    } else if constexpr (std::same_as<Value, std::string>) {
      hash = hash_bytes(value.data(), value.size(), hash);
    }
  });
  hash = hash_bytes(numbers.data(), count * sizeof(double), hash);
  for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
    if constexpr (requires(Value list) { list.emplace_back(); }) {
      for (const auto& item : row.in(traits)) {
        hash = hash_item(item, hash);
      }
    }
  });
  return hash;
}

/// Of a name, the physics knows only whether there is one.
std::uint64_t hash_part(const Part& part, std::uint64_t seed) {
  const Material& material = part.material;
  const std::array numbers{position_of(part).x,
                           position_of(part).y,
                           part.angle,
                           hashed_number(material.density),
                           hashed_number(material.restitution),
                           hashed_number(material.friction),
                           hashed_number(material.rolling_resistance),
                           hashed_number(part.name.empty()),
                           hashed_number(part.sensor)};
  return hash_shape(part.shape, hash_bytes(numbers.data(), sizeof numbers, seed));
}

/// The end of a message that begins with the key's name, or null if the value is good.
template <class Value>
const char* trait_fault(const Value& value, TraitBounds bounds) {
  if constexpr (std::same_as<Value, SplitMode>) {
    return value <= SplitMode::parts ? nullptr : " is no known way to split";
  } else if constexpr (std::same_as<Value, Vec2>) {
    return trait_fault(std::abs(value.x()) + std::abs(value.y()), bounds);
  } else if constexpr (ScalarTrait<Value>) {
    const auto number = static_cast<double>(value);
    const bool finite = std::isfinite(number);
    if (bounds == TraitBounds::positive) {
      return finite && number > 0 ? nullptr : " must be finite and above 0";
    }
    if (bounds == TraitBounds::not_negative) {
      return finite && number >= 0 ? nullptr : " must be finite and 0 or more";
    }
    return finite || bounds == TraitBounds::none ? nullptr : " must be finite";
  } else if constexpr (NumberTrait<Value>) {
    return value ? trait_fault(*value, bounds) : nullptr;
  } else {
    return nullptr;
  }
}

}  // namespace

std::uint64_t group_key(std::string_view group) {
  return hash_bytes(group.data(), group.size(), 0);
}

std::uint64_t hash_shape(const Shape& shape, std::uint64_t seed) {
  if (const Polygon* polygon = ShapeAccess::polygon(shape)) {
    if (!polygon->is_sharp()) {
      const std::array numbers{hashed_number(polygon->kind), polygon->skin,
                               hashed_number(polygon->loop)};
      seed = hash_bytes(numbers.data(), sizeof numbers, seed);
    }
    for (const Part& part : polygon->parts) {
      seed = hash_part(part, seed);
    }
    return hash_bytes(polygon->outline.data(), polygon->outline.size() * sizeof(V2), seed);
  }
  const double radius = shape.radius();
  return hash_bytes(&radius, sizeof radius, seed);
}

void seal(Traits& traits) {
  traits.group_key = group_key(traits.group);
  traits.ignore_keys.clear();
  for (const std::string& group : traits.ignore) {
    traits.ignore_keys.push_back(group_key(group));
  }
  traits.signature = hash_traits(traits);
}

Traits traits_from(const BodyDef& def) {
  Traits traits;
  for_each_trait([&](const auto& row) { row.in(traits) = row.in(def); });
  if (def.type == BodyType::dynamic) {
    traits.latent_mass.reset();  // its column has it, so bodies of any mass can share traits
  }
  seal(traits);
  return traits;
}

void copy_traits(const Traits& traits, BodyDef& def) {
  for_each_trait([&](const auto& row) { row.in(def) = row.in(traits); });
}

void check_traits(const BodyDef& def) {
  for_each_trait([&](const auto& row) {
    if (const char* const fault = trait_fault(row.in(def), row.bounds)) {
      throw Error(std::string(row.name) + fault);
    }
  });
}

bool in_bounds(const Traits& traits) {
  bool good = true;
  for_each_trait(
      [&](const auto& row) { good = good && trait_fault(row.in(traits), row.bounds) == nullptr; });
  return good;
}

}  // namespace invar2d::detail
