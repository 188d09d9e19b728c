#pragma once

// Only declares `Json`. A file that builds or reads one includes <nlohmann/json.hpp> too.
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// Keys keep their order. Finding one takes time in proportion to their number.
using Json = nlohmann::ordered_json;

/// On one line. Numbers round-trip, NaN and infinity become null, and bad UTF-8 becomes U+FFFD.
[[nodiscard]] std::string dump(const Json& json);
/// The same for people: indented, but with each short object or list on one line. Ends in "\n".
[[nodiscard]] std::string dump_pretty(const Json& json);
/// A JSON string with its quotes, for output that is too big to build as a `Json`.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace invar2d::harness
