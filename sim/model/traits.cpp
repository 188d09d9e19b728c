#include "model/traits.hpp"

#include <array>
#include <cmath>
#include <invar2d/error.hpp>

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
  std::array<double, std::tuple_size_v<decltype(trait_table)>> numbers{};
  std::size_t count = 0;
  std::uint64_t hash = 0;
  for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
    if constexpr (NumberTrait<Value>) {
      numbers[count++] = hashed_number(row.in(traits));
    } else if constexpr (std::same_as<Value, std::string>) {
      hash = hash_bytes(row.in(traits).data(), row.in(traits).size(), hash);
    }
  });
  hash = hash_bytes(numbers.data(), count * sizeof(double), hash);
  for_each_trait([&]<class Owner, class Value>(const Trait<Owner, Value>& row) {
    if constexpr (!NumberTrait<Value> && !std::same_as<Value, std::string>) {
      for (const auto& item : row.in(traits)) {
        hash = hash_item(item, hash);
      }
    }
  });
  return hash;
}

/// The end of a message that begins with the key's name, or null if the value is good.
template <class Value>
const char* trait_fault(const Value& value, TraitBounds bounds) {
  if constexpr (std::same_as<Value, SplitMode>) {
    return value <= SplitMode::arcade ? nullptr : " is no known way to split";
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
