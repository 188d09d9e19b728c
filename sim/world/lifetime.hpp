#pragma once

#include "fracture/split_plan.hpp"
#include "world/engine.hpp"

// How bodies come and go. Spawning, removing and splitting are made of these.

namespace invar2d::detail {

/// Fills the slots of the walls and the tiles.
void add_surroundings(Engine& engine);

/// Throws `Error` unless the step can compute with its mass and inertia.
void check_weight(const Piece& piece);
/// The body that a definition makes, with the mass that it would have if it is not dynamic. Throws
/// `Error` for a bad one.
Piece checked_piece(const Engine& engine, const BodyDef& def);
std::shared_ptr<const Traits> traits_of(Engine& engine, const BodyDef& def);
/// As in `Heritage`.
std::uint8_t kind_of(const BodyDef& def);

/// Those of a body with that entry.
std::uint8_t features_of(const CatalogEntry& entry);
/// Sets a body's flags, features and signature from its entry.
void classify(State& state, std::uint32_t body, std::uint8_t kind);

/// What a body gets from its definition, or a fragment from its parent.
struct Heritage {
  std::uint8_t kind = 0;  ///< its type's flag, `flag::sensor` and `flag::crushable`
  double gravity_scale = 0;
  std::uint64_t user_data = 0;
};

/// Gives a body a slot, and books nothing.
std::uint32_t insert_body(Engine& engine, std::string name, const Piece& piece,
                          const Heritage& heritage, std::shared_ptr<const Traits> traits);
/// Frees a joint's slot, and books nothing.
void erase_joint(Engine& engine, std::uint32_t slot);
/// The same, with the energy of its spring booked to `remove`.
void remove_joint(Engine& engine, std::uint32_t slot);

/// Frees a body's slot with its joints and contacts, and books nothing.
void erase_body(Engine& engine, std::uint32_t body);

/// What a body has a share in: attraction, and the springs that hold it.
double stored_share(Engine& engine, std::uint32_t body);

/// Books all that a body holds, with its share of potential energy, times `sign`.
void book_holdings(Engine& engine, std::uint32_t body, Account account, double sign);

/// Lists a dynamic body among the step's transfers, if those are kept.
void note_transfer(Engine& engine, Transfer::Kind kind, std::uint32_t body,
                   const Entry& booked = {});

BodyEvent body_event(const Engine& engine, BodyEventType type, std::uint32_t body);

}  // namespace invar2d::detail
