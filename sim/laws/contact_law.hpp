#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Holds the contacts among a set of impulses to their shapes and materials, once the replay has
/// applied them all.
void check_contacts(Inquiry& inquiry, Occasion occasion, std::span<const Impulse> impulses);

/// The corrections that push an island's contacts apart end where its overlaps do. `scratch` is
/// all zero between calls.
void check_push(Inquiry& inquiry, std::span<Contact* const> contacts,
                std::span<const Correction> corrections, std::vector<Motion>& scratch);

/// What conveyors add to the slip of a contact's b over its a, along perp(normal).
double belt_slip(const Inquiry& inquiry, const Impulse& impulse);

}  // namespace invar2d::detail::laws
