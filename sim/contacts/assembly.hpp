#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "joints/mechanisms.hpp"

namespace invar2d::detail {

/// Puts mechanisms, loose bodies and contacts into one direct solver, with one link for each body.
class Assembly {
 public:
  void clear(const Bodies& bodies);
  /// Starts anew, with the mechanisms that answer a blow at this contact.
  void start_with_holders(const Context& context, const Mechanisms& mechanisms,
                          const Contact& contact);
  /// Takes note of the links that a mechanism has just appended. Mechanisms come before all else.
  void adopt_links();
  /// Made if the body has none.
  std::uint32_t link(const Bodies& bodies, std::uint32_t body);
  /// Adds a row for each point, which lets its gap close within `time`, and one for friction.
  /// Returns them.
  std::span<Row> add_contact(const Scene& scene, const Contact& contact, std::uint32_t index,
                             double time);
  /// Adds a row against the rolling of the last contact, if it has friction and its materials
  /// resist.
  void add_rolling(const Scene& scene, const Contact& contact);

  DirectSolver solver;

 private:
  static constexpr std::uint32_t no_link = ~std::uint32_t{0};

  std::vector<std::uint32_t> link_of_;
  std::size_t adopted_ = 0;
};

/// The mechanism that answers a blow to a body. Null unless a rigid joint holds the body itself.
inline Mechanism* holder_of(const Context& context, const Mechanisms& mechanisms,
                            std::uint32_t body) {
  return context.scene.joint_graph.holds(body) ? mechanisms.of(body) : nullptr;
}

}  // namespace invar2d::detail
