#pragma once

#include <cstddef>
#include <string>

#include "report/html/focus.hpp"

namespace invar2d::harness {

class Session;

/// A session's state as one `svg` element, which is a file too, with the bodies in focus lit. To
/// stay under `most_bytes` it leaves bodies out, and says so.
[[nodiscard]] std::string picture_svg(const Session& session, const Focus& focus,
                                      std::size_t most_bytes);

}  // namespace invar2d::harness
