#include "recording/keyframe_gap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

/// On a torus, `period` is its size along that axis, and otherwise 0. NaN is as far as can be.
double apart(const Difference& difference, double period = 0) {
  const double gap = difference.a - difference.b;
  return std::isfinite(gap) ? std::abs(period > 0 ? std::remainder(gap, period) : gap)
                            : std::numeric_limits<double>::infinity();
}

void note_turn(const Difference& angle, const World& world, KeyframeGap& gap) {
  const std::optional<BodyId> body = world.find(angle.body);
  if (!body || world.shape(*body).is_circle()) {
    return;
  }
  const double half_turn = std::min(apart(angle, 2 * std::numbers::pi), std::numbers::pi) / 2;
  if (const double chord = 2 * world.shape(*body).radius() * sine(half_turn); chord > gap.turn) {
    gap.turn = chord;
    gap.most_turned = angle.body;
  }
}

}  // namespace

std::optional<std::vector<Difference>> differences_from(const Keyframe& keyframe,
                                                        const World& world) {
  Snapshot now;
  world.save(now);
  try {
    return now.differences(unpack_keyframe(keyframe).world);
  } catch (const Error&) {
    return std::nullopt;
  }
}

KeyframeGap measure_gap(const Keyframe& keyframe, const World& world) {
  const std::optional<std::vector<Difference>> found = differences_from(keyframe, world);
  KeyframeGap gap{keyframe.step, found.has_value()};
  if (!found) {
    return gap;
  }
  const Vec2 period = world.def().boundary == Boundary::wrap ? world.def().size : Vec2(0, 0);
  std::set<std::string_view> bodies;
  const Difference* before = nullptr;
  for (const Difference& difference : *found) {
    if (difference.body.empty()) {
      continue;
    }
    bodies.insert(difference.body);
    double distance = 0;
    if (difference.field == "exists") {
      gap.unmatched.push_back(difference.body);
    } else if (difference.field == "position.x") {
      distance = apart(difference, period.x());
    } else if (difference.field == "position.y") {
      const bool has_x =
          before != nullptr && before->body == difference.body && before->field == "position.x";
      const double across = has_x ? apart(*before, period.x()) : 0;
      const double along = apart(difference, period.y());
      distance = has_x ? std::sqrt(across * across + along * along) : along;
    } else if (difference.field == "angle") {
      note_turn(difference, world, gap);
    } else if (difference.field.starts_with("velocity")) {
      gap.velocity = std::max(gap.velocity, apart(difference));
    }
    if (distance > gap.position) {
      gap.position = distance;
      gap.farthest = difference.body;
    }
    before = &difference;
  }
  gap.bodies = bodies.size();
  return gap;
}

}  // namespace invar2d::harness
