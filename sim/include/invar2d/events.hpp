#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/ledger.hpp>
#include <string>
#include <vector>

namespace invar2d {

enum class ContactEventType : std::uint8_t { contact_begin, impact, contact_end, crush };

/// Sensors give no `impact`. A `contact_end` has only `a` and `b`, and either may be gone. In a
/// `crush`, a is the crushable body and b presses on it.
struct ContactEvent {
  ContactEventType type = ContactEventType::contact_begin;
  BodyId a;
  BodyId b;
  Vec2 point{0, 0};   ///< on a torus, next to a, and not wrapped
  Vec2 normal{0, 0};  ///< from a to b
  double depth = 0;
  double impulse = 0;  ///< `impact`: along the normal
  double speed = 0;    ///< `impact`: of approach
};

enum class BodyEventType : std::uint8_t { spawn, remove, split };

/// Keeps the name and group, which the world forgets with the body. A split is one event: its
/// parent has no `remove`, and its fragments no `spawn`.
struct BodyEvent {
  BodyEventType type = BodyEventType::spawn;
  BodyId body;
  std::string name;
  std::string group;
  std::vector<BodyId> fragments;  ///< `split`
  SplitErrors errors;             ///< `split`
  Amounts unbooked;               ///< `split`: fragments − parent − booked
};

/// What happened in one step, each list in order. Every body that a contact event names either
/// existed as the step ended, or has a `remove` or `split` in `bodies`.
struct Events {
  std::vector<ContactEvent> contacts;
  std::vector<BodyEvent> bodies;
};

/// A pair that touched in the last step.
struct Touch {
  BodyId a;
  BodyId b;
  Vec2 point{0, 0};
  Vec2 normal{0, 0};  ///< from a to b
  double depth = 0;
};

}  // namespace invar2d
