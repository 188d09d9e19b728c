#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scenario/format.hpp"

// The one table of a body's keys. Their format and schema, reading, the draws of a population and
// writing a body back all follow from it.

namespace invar2d::harness {

/// Where a key's value is in a `BodyDef`. The words of a choice stand in the order of its
/// enumerators; `SplitMode::automatic` has none.
using BodySlot = std::variant<double*, std::optional<double>*, std::optional<std::uint32_t>*, Vec2*,
                              bool*, std::string*, std::vector<std::string>*, BodyType*, SplitMode*,
                              Shape*, std::vector<Shape>*>;

struct BodyKey {
  enum class Use : std::uint8_t {
    plain,
    dynamic_only,  ///< must be 0 on any other body
    placing,       ///< listed bodies and populations each read it in their own way
  };

  Key key;
  BodySlot (*slot)(BodyDef&) = nullptr;  ///< null for a record
  Use use = Use::plain;
  std::vector<BodyKey> parts;  ///< of a record

  [[nodiscard]] bool is_vector() const {
    return key.format.kind == Format::Kind::list &&
           key.format.parts[0].kind == Format::Kind::number;
  }
};

[[nodiscard]] std::span<const BodyKey> body_keys();
[[nodiscard]] const BodyKey* find_body_key(std::string_view name);
[[nodiscard]] std::vector<Key> formats_of(std::span<const BodyKey> rows);

namespace keys {
[[nodiscard]] Format material();
}  // namespace keys

}  // namespace invar2d::harness
