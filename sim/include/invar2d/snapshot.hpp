#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace invar2d {

namespace detail {
struct State;
}

/// One field in which two snapshots differ.
struct Difference {
  std::string body;  ///< its name; empty for a field of the world
  std::string field;
  double a = 0;  ///< in this snapshot
  double b = 0;  ///< in the other
};

/// All that a world's future depends on, but for its `WorldDef`. `World::save` fills it.
/// Until then, and once moved from, it is empty: to encode, compare or restore it throws `Error`.
class Snapshot {
 public:
  Snapshot();
  Snapshot(const Snapshot& other);
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(const Snapshot& other);
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  /// A portable form, the same on every machine.
  [[nodiscard]] std::vector<std::uint8_t> encode() const;
  /// Throws `Error` if the bytes are damaged.
  [[nodiscard]] static Snapshot decode(std::span<const std::uint8_t> bytes);

  /// The hashed fields whose bits differ, bodies first. Contacts and the order of births count only
  /// if no body differs.
  [[nodiscard]] std::vector<Difference> differences(const Snapshot& other) const;
  /// What `World::save` copies. Names and shapes are shared with the world, and not counted.
  [[nodiscard]] std::size_t size_in_bytes() const;

 private:
  friend class World;
  std::unique_ptr<detail::State> state_;
};

}  // namespace invar2d
