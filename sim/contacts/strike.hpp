#pragma once

#include <span>

#include "contacts/assembly.hpp"

namespace invar2d::detail {

/// Resolves impacts one at a time, by the law of impact.
class Striker {
 public:
  Striker(const Mechanisms& mechanisms, bool& some_jolted)
      : mechanisms_(mechanisms), some_jolted_(some_jolted) {}

  /// Resolves the impact of `contacts[index]` and books it, with the bodies where they stand and
  /// their velocities `lag` behind the forces. The same body's other contacts on that face join in.
  /// A jointed body answers with its whole mechanism. False if nothing changed.
  bool strike(Context& context, std::span<Contact> contacts, std::size_t index, double lag);

  /// The same for two pairs that are between the same two mechanisms or bodies. All that is not
  /// dynamic counts as one body.
  [[nodiscard]] std::uint64_t sides_of(const Context& context, std::uint64_t key) const;
  /// Resolves as one impact the contacts between two sides, so that a table or a car
  /// that lands flat stays level. False, with nothing changed, if they are better taken one by one.
  bool strike_together(Context& context, std::span<Contact> contacts, double lag);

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
  void jolt_if_outweighed(Bodies& bodies, const Contact& contact);

  const Mechanisms& mechanisms_;
  bool& some_jolted_;
  Assembly assembly_;
  std::vector<double> speeds_;
  std::vector<double> impulses_;
};

/// The true speed of approach, for velocities that are `lag` behind the forces, if it is that of an
/// impact; else 0.
double impact_speed(const Context& context, const Contact& contact, double lag);

/// Calls `visit(contacts of the pair, speed)` for each pair that a solver has stopped in an impact.
/// `speeds` has each contact's speed of approach before the solve, or 0 if that was no impact.
template <class Visit>
void for_each_stop(std::span<const Contact> contacts, std::span<const double> speeds,
                   const Visit& visit) {
  for (std::size_t first = 0, end = 0; first < speeds.size(); first = end) {
    double speed = 0;
    for (; end < contacts.size() && contacts[end].key() == contacts[first].key(); ++end) {
      if (speeds[end] > speed && contacts[end].impulse != V2{}) {
        speed = speeds[end];
      }
    }
    if (speed > 0) {
      visit(contacts.subspan(first, end - first), speed);
    }
  }
}

/// Tells of one such impact. It is none if the load that the pair carried gives as much in two
/// steps.
void report_stop(Context& context, std::span<const Contact> contacts, double speed,
                 std::span<const WarmStart> warm_starts);

}  // namespace invar2d::detail
