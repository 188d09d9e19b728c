#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "model/traits.hpp"

// The one table of a body's traits. Their hash, stored form, checks and copies all follow from it.

namespace invar2d::detail {

enum class TraitBounds : std::uint8_t { none, finite, not_negative, positive };

/// `Owner` is `Traits`, or one of the records that both it and `BodyDef` hold.
template <class Owner, class Value>
struct Trait {
  template <class Record>
  static constexpr bool is_of = std::same_as<Owner, Record>;

  const char* name;  ///< as `BodyDef` has it
  TraitBounds bounds;
  Value Owner::*member;
  Value BodyDef::*given = nullptr;  ///< for a member of `Traits` itself
  const char* column = name;        ///< in a stored snapshot, so it never changes

  /// `body` is a `Traits` or a `BodyDef`.
  template <class Body>
  [[nodiscard]] auto& in(Body& body) const {
    if constexpr (is_of<Material>) {
      return body.material.*member;
    } else if constexpr (is_of<SplitRule>) {
      return body.split.*member;
    } else if constexpr (std::same_as<const Body, const BodyDef>) {
      return body.*given;
    } else {
      return body.*member;
    }
  }
};

template <class Owner, class Value>
requires(!std::same_as<Owner, Traits>) Trait(const char*, TraitBounds, Value Owner::*)
->Trait<Owner, Value>;
template <class Value, class... Column>
Trait(const char*, TraitBounds, Value Traits::*, Value BodyDef::*, Column...)
    -> Trait<Traits, Value>;

/// The order of the rows goes into each body's signature, and so into the world's hash.
inline constexpr std::tuple trait_table{
    Trait{"density", TraitBounds::positive, &Material::density},
    Trait{"restitution", TraitBounds::not_negative, &Material::restitution},
    Trait{"friction", TraitBounds::not_negative, &Material::friction},
    Trait{"mass", TraitBounds::positive, &Traits::latent_mass, &BodyDef::mass, "latent_mass"},
    Trait{"damping", TraitBounds::not_negative, &Traits::damping, &BodyDef::damping},
    Trait{"spin_damping", TraitBounds::not_negative, &Traits::spin_damping, &BodyDef::spin_damping},
    Trait{"group", TraitBounds::none, &Traits::group, &BodyDef::group},
    Trait{"ignore", TraitBounds::none, &Traits::ignore, &BodyDef::ignore},
    Trait{"mode", TraitBounds::none, &SplitRule::mode},
    Trait{"separation", TraitBounds::not_negative, &SplitRule::separation},
    Trait{"generations", TraitBounds::none, &SplitRule::generations},
    Trait{"scale", TraitBounds::positive, &SplitRule::scale},
    Trait{"spin_factor", TraitBounds::finite, &SplitRule::spin_factor},
    Trait{"child_shapes", TraitBounds::none, &SplitRule::child_shapes},
    Trait{"lossy", TraitBounds::none, &SplitRule::lossy},
    Trait{"min_scale", TraitBounds::positive, &SplitRule::min_scale},
    Trait{"max_scale", TraitBounds::positive, &SplitRule::max_scale},
    Trait{"min_kick", TraitBounds::not_negative, &SplitRule::min_kick},
    Trait{"max_kick", TraitBounds::not_negative, &SplitRule::max_kick},
    Trait{"rolling_resistance", TraitBounds::not_negative, &Material::rolling_resistance},
    Trait{"fixed_rotation", TraitBounds::none, &Traits::fixed_rotation, &BodyDef::fixed_rotation},
    Trait{"inertia", TraitBounds::positive, &Traits::inertia, &BodyDef::inertia},
    Trait{"one_way", TraitBounds::finite, &Traits::one_way, &BodyDef::one_way},
    Trait{"surface_velocity", TraitBounds::finite, &Traits::surface_velocity,
          &BodyDef::surface_velocity},
};

/// Stored snapshots hold signatures of so many rows. Later ones count only where a body sets them.
inline constexpr std::size_t always_hashed_traits = 19;

/// Calls `visit(row)` for each row in turn.
template <class Visit>
constexpr void for_each_trait(const Visit& visit) {
  std::apply([&](const auto&... row) { (visit(row), ...); }, trait_table);
}

// A member without a row does not compile.

struct AnyMember {
  template <class Type>
  operator Type() const;
};

/// An aggregate has as many members as it takes initialisers.
template <class Record, class... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { Record{Members{}..., AnyMember{}}; }) {
    return member_count<Record, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

template <class Record>
constexpr std::size_t trait_count() {
  std::size_t count = 0;
  for_each_trait([&]<class Row>(const Row&) { count += Row::template is_of<Record> ? 1 : 0; });
  return count;
}

static_assert(member_count<Material>() == trait_count<Material>(), "add its row to the table");
static_assert(member_count<SplitRule>() == trait_count<SplitRule>(), "add its row to the table");
// Beside its own rows: material, split, and the three that `seal` works out.
static_assert(member_count<Traits>() == trait_count<Traits>() + 5, "add its row to the table");
// Beside those rows: material, split, the catalog's name, shape and user_data, and what the
// columns of `Bodies` hold: type, position, angle, velocity, spin, sensor, force, torque,
// gravity_scale and crushable.
static_assert(member_count<BodyDef>() == trait_count<Traits>() + 15,
              "make it a member of Traits with a row in the table, or a column of Bodies");

}  // namespace invar2d::detail
