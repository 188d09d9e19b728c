#pragma once

#include <cmath>
#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/joint.hpp>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "io/document.hpp"

// What a scenario does to its world, and what it asks of it. Bodies go by name; in an entry with a
// trigger that is no key, a name may be "$a" or "$b", and a world point "$point". `source.fail(…)`
// throws a located error.

namespace invar2d::harness {

/// Stands for "$point" until a trigger gives it. No file can hold this value.
[[nodiscard]] inline Vec2 trigger_point() { return {std::numeric_limits<double>::quiet_NaN(), 0}; }
[[nodiscard]] inline bool is_trigger_point(const Vec2& point) { return std::isnan(point.x()); }

/// Whether `name` is `stem`, or `stem` with the "#1", "#2", … that a trigger adds.
[[nodiscard]] inline bool is_numbered_copy(std::string_view name, std::string_view stem) {
  return name == stem ||
         (name.starts_with(stem) && name.size() > stem.size() + 1 && name[stem.size()] == '#' &&
          name.find_first_not_of("0123456789", stem.size() + 1) == std::string_view::npos);
}

struct ListedJoint {
  std::string name;  ///< may be empty
  std::string a;
  std::optional<std::string> b;
  JointDef def;  ///< but for its two handles
  Value source;
};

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
  std::optional<BodyChange> change;
};

/// The scenario has a joint of that name, which takes the change.
struct MotorAction {
  std::string joint;
  JointChange change;
};

/// Its joint always has a name.
struct JoinAction {
  ListedJoint joint;
};

struct UnjoinAction {
  std::string joint;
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
                 MotorAction, CastAction, TamperAction, ForceAction, JoinAction, UnjoinAction>;

struct Trigger {
  enum class Kind : std::uint8_t { press, release, touch, impact, crush, joint_break };
  Kind kind = Kind::press;
  std::string action;  ///< `press` and `release`
  std::string a;       ///< `touch` and `impact`: names or groups; the later kinds have a alone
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
