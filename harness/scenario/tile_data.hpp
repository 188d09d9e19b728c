#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "io/document.hpp"

namespace invar2d::harness {

/// Calls `solid` with the index of each tile of a Tiled layer's or chunk's "data" that is not
/// empty. The data is a list, or base64 that is packed by `compression`. Fails unless it holds
/// exactly `count` tiles, and never unpacks more than a block beyond that.
void read_tile_data(const Value& data, const Value& compression, std::uint64_t count,
                    const std::function<void(std::uint64_t)>& solid);

}  // namespace invar2d::harness
