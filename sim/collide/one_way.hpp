#pragma once

#include <vector>

#include "collide/collider_pairs.hpp"
#include "collide/contact.hpp"
#include "collide/scene.hpp"

namespace invar2d::detail {

/// The side from which a body stops others, as a unit vector; zero for all sides.
V2 stopping_side(const Bodies& bodies, const Catalog& catalog, std::uint32_t body);

/// Whether a contact stands, of a pair in which either may be one-way.
bool one_way_stops(const Scene& scene, const Encounter& pair, const Contact& contact);

/// Drops the contacts, from `first` on, of a body that has some other collider in what is one-way,
/// at their level or below. One at a higher level is another ledge.
void drop_if_inside(const Scene& scene, const Encounter& pair, std::size_t first,
                    std::vector<Contact>& contacts);

}  // namespace invar2d::detail
