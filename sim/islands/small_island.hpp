#pragma once

#include "collide/fences.hpp"
#include "contacts/assembly.hpp"
#include "islands/island.hpp"

namespace invar2d::detail {

/// Solves contacts, joints and dampers together, with the direct solver. Velocities come first,
/// with no bias that could add energy. Overlaps are then pushed apart without giving any body
/// speed.
void solve_small_island(Context& context, const Island& island, Assembly& assembly, Fences& fences);

/// The same for a mechanism that has no resting contact.
void solve_mechanism(Context& context, Mechanism& mechanism);

/// Books the rows of a solve in the middle of a substep, and keeps the joints' forces.
void commit_solve(Context& context, RowSystem& system, std::span<Contact> contacts = {});

}  // namespace invar2d::detail
