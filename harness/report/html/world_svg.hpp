#pragma once

#include <invar2d/events.hpp>
#include <span>
#include <string>

#include "report/html/focus.hpp"
#include "report/html/stage.hpp"

namespace invar2d::harness {

inline constexpr const char* scenery_colour = "#6b7684";
inline constexpr const char* ink_colour = "#1c2430";

/// From the world to the pixels of a picture.
struct Projection {
  Area view;
  double scale = 1;
  bool y_down = false;

  [[nodiscard]] Vec2 operator()(const Vec2& world) const {
    return scale *
           Vec2(world.x() - view.left, y_down ? world.y() - view.low : view.high - world.y());
  }
};

/// The elements that draw a frame on its stage, with a cross at each of `breaks`.
[[nodiscard]] std::string world_svg(const Frame& frame, const Stage& stage, const Projection& to,
                                    const Focus& focus, std::span<const JointBreak> breaks);

}  // namespace invar2d::harness
