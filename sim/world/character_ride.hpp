#pragma once

#include <invar2d/character.hpp>

#include "world/character_gait.hpp"

// What moving bodies do to a character: they carry it, shove it, and may crush it.

namespace invar2d::detail {

/// Takes it out of the bodies that have moved into it, and forgets those that it is passing
/// through. Returns whether it is crushed.
bool come_free(Walker& walker, Gait& gait);

/// Puts it on its ground, which if dynamic may have sunk from under it by so much more than usual.
std::optional<Stop> find_ground(Walker& walker, Gait& gait, double sunk = 0);

/// Takes the obstacles to the end of the coming step, and the character with them. Returns whether
/// it is crushed.
bool ride(Walker& walker, Gait& gait, const std::optional<Stop>& ground);

/// What a conveyor adds to the velocity of a surface.
V2 belt_velocity(const Scene& scene, const Stop& ground);

}  // namespace invar2d::detail
