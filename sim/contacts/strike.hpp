#pragma once

#include <span>

#include "contacts/assembly.hpp"

namespace invar2d::detail {

/// Resolves impacts one at a time, by the law of impact.
class Striker {
 public:
  explicit Striker(const Mechanisms& mechanisms) : mechanisms_(mechanisms) {}

  /// Resolves the impact of `contacts[index]` and books it, with the bodies where they stand and
  /// their velocities `lag` behind the forces. The same body's other contacts on that face join in.
  /// A jointed body answers with its whole mechanism. False if nothing changed.
  bool strike(Context& context, std::span<Contact> contacts, std::size_t index, double lag);

  /// Calls `visit` for each body whose velocity an impact on `body` changes.
  template <class Visit>
  void for_each_shaken(const Context& context, std::uint32_t body, const Visit& visit) const {
    if (const Mechanism* mechanism = holder_of(context, mechanisms_, body)) {
      for (const std::uint32_t each : mechanism->bodies()) {
        visit(each);
      }
    } else if (context.bodies.is_dynamic(body)) {
      visit(body);
    }
  }

 private:
  const Mechanisms& mechanisms_;
  Assembly assembly_;
};

/// The true speed of approach, for velocities that are `lag` behind the forces, if it is that of an
/// impact; else 0.
double impact_speed(const Context& context, const Contact& contact, double lag);

/// Tells of the impact that a solver has stopped dead, at that speed of approach. `contacts` are
/// those of one pair. It is none if the `load` that they carried gives as much in two steps.
void report_stop(Context& context, std::span<const Contact> contacts, double speed, double load);

}  // namespace invar2d::detail
