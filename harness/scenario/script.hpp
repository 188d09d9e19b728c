#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <variant>

#include "io/document.hpp"

// What a scenario does to its world, and what it asks of it. Bodies go by name; in an entry with a
// `touch`, `impact` or `crush` trigger a name may be "$a" or "$b". `source.fail(…)` throws a
// located error.

namespace invar2d::harness {

/// `press` gives 1, and `release` 0.
struct PressAction {
  std::string action;
  double value = 1;
};

struct ImpulseAction {
  std::string body;
  Vec2 impulse{0, 0};
  std::optional<Vec2> point;
};

/// The point defaults to the centroid, and the direction to a seeded one.
struct SplitAction {
  std::string body;
  std::optional<Vec2> point;
  std::optional<Vec2> direction;
};

struct SpawnAction {
  BodyDef body;
};

struct RemoveAction {
  std::string body;
};

struct SetAction {
  std::string body;
  std::optional<Vec2> position;
  std::optional<double> angle;
  std::optional<Vec2> velocity;
  std::optional<double> spin;
};

/// The joint exists at load, and is a hinge with a motor.
struct MotorAction {
  std::string joint;
  double speed = 0;
};

struct CastAction {
  std::string name;
  Vec2 from{0, 0};
  Vec2 to{0, 0};
  std::optional<Shape> shape;  ///< a ray if left out
  double angle = 0;
};

struct TamperAction {
  std::string body;
  Tampering amounts;
};

struct ForceAction {
  std::string body;
  Vec2 force{0, 0};
  double torque = 0;
};

using ScriptAction =
    std::variant<PressAction, ImpulseAction, SplitAction, SpawnAction, RemoveAction, SetAction,
                 MotorAction, CastAction, TamperAction, ForceAction>;

struct Trigger {
  enum class Kind : std::uint8_t { press, release, touch, impact, crush };
  Kind kind = Kind::press;
  std::string action;  ///< `press` and `release`
  std::string a;       ///< `touch` and `impact`: names or groups; `crush` has a alone
  std::string b;
  double min_impulse = 0;
};

struct ScriptEntry {
  std::uint64_t step = 0;  ///< unless it has a trigger
  std::optional<Trigger> on;
  ScriptAction action;
  Value source;
};

/// Has at least one of `min`, `max` and `equals`. Whether the metric exists is not yet known.
struct Check {
  enum class When : std::uint8_t { end, always, ever, step };
  std::string metric;
  std::optional<double> min;
  std::optional<double> max;
  std::optional<double> equals;            ///< true is 1, and false is 0
  std::optional<std::string> equals_text;  ///< `equals`, if it is a string: a hash, a body's name
  double within = 0;
  When when = When::end;
  std::uint64_t step = 0;  ///< `When::step`: after this many steps
  Value source;
};

struct MustFail {
  std::string metric;
  Value source;
};

}  // namespace invar2d::harness
