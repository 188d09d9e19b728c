#pragma once

#include "collide/contact.hpp"
#include "collide/scene.hpp"

namespace invar2d::detail {

/// The side from which a body stops others, as a unit vector; zero for all sides.
V2 stopping_side(const Bodies& bodies, const Catalog& catalog, std::uint32_t body);

/// Whether a contact stands, of a pair in which either may be one-way.
bool one_way_stops(const Scene& scene, const Contact& contact);

}  // namespace invar2d::detail
