#pragma once

#include <cstdint>
#include <invar2d/world.hpp>
#include <span>
#include <vector>

namespace invar2d::harness {

/// By `BodyId::index`: the lowest index among the dynamic bodies that contacts and joints connect
/// with that one. 0 for a body that is in no such group.
[[nodiscard]] std::vector<std::uint32_t> island_labels(const World& world,
                                                       std::span<const Touch> touches);

}  // namespace invar2d::harness
