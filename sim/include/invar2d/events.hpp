#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/joint.hpp>
#include <invar2d/ledger.hpp>
#include <optional>
#include <string>
#include <vector>

namespace invar2d {

enum class ContactEventType : std::uint8_t { contact_begin, impact, contact_end, crush };

/// A place among `Shape::parts`, for a body that is a compound.
using PartIndex = std::optional<std::uint16_t>;

/// Sensors give no `impact`. A `contact_end` has only its bodies and parts, and either body may be
/// gone. In a `crush`, a is the crushable body and b presses on it.
struct ContactEvent {
  ContactEventType type = ContactEventType::contact_begin;
  BodyId a;
  BodyId b;
  Vec2 point{0, 0};   ///< on a torus, next to a, and not wrapped
  Vec2 normal{0, 0};  ///< from a to b
  double depth = 0;
  double impulse = 0;  ///< `impact`: along the normal
  double speed = 0;    ///< `impact`: of approach
  PartIndex part_a;
  PartIndex part_b;
};

enum class BodyEventType : std::uint8_t { spawn, remove, split };

/// Keeps the name, group and shape, which the world forgets with the body. A split is one event:
/// its parent has no `remove`, and its fragments no `spawn`.
struct BodyEvent {
  BodyEventType type = BodyEventType::spawn;
  BodyId body;
  std::string name;
  std::string group;
  std::vector<BodyId> fragments;  ///< `split`
  SplitErrors errors;             ///< `split`
  Amounts unbooked;               ///< `split`: fragments − parent − booked
  Shape shape;
  std::uint64_t user_data = 0;
};

/// A joint that went as the step began, as it could not have carried the step's load.
struct JointBreak {
  JointId joint;
  BodyId a;
  std::optional<BodyId> b;
  Vec2 point{0, 0};  ///< the anchor of a
  Vec2 force{0, 0};  ///< that load, as in `JointState`
  double torque = 0;
  std::uint64_t user_data = 0;
};

/// What happened in one step, each list in order. Every body that a contact event names either
/// existed as the step ended, or has a `remove` or `split` in `bodies`.
struct Events {
  std::vector<ContactEvent> contacts;
  std::vector<BodyEvent> bodies;
  std::vector<JointBreak> joint_breaks;
};

/// A pair that touched in the last step, at its deepest point. A part that has a name, or is a
/// sensor, has a touch of its own.
struct Touch {
  BodyId a;
  BodyId b;
  Vec2 point{0, 0};
  Vec2 normal{0, 0};  ///< from a to b
  double depth = 0;
  PartIndex part_a;
  PartIndex part_b;
  Vec2 force{0, 0};     ///< on b, as a mean over the step; that on a is the opposite
  bool sensor = false;  ///< either side only reports it
};

}  // namespace invar2d
