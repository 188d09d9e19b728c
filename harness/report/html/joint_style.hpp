#pragma once

#include <array>
#include <cstdint>
#include <invar2d/joint.hpp>
#include <string_view>

namespace invar2d::harness {

/// How pages and pictures draw a joint. Neither knows the types themselves.
struct JointStyle {
  enum class Line : std::uint8_t { rod, coil, rope, pull };
  enum class Pin : std::uint8_t { round, square, hub, cross };

  std::string_view name;
  Line line = Line::rod;
  std::array<Pin, 2> pins{};  ///< at the anchors of a and b
};

[[nodiscard]] constexpr JointStyle joint_style(JointType type) {
  using Line = JointStyle::Line;
  using Pin = JointStyle::Pin;
  switch (type) {
    case JointType::distance:
      return {"distance"};
    case JointType::spring:
      return {"spring", Line::coil};
    case JointType::hinge:
      return {"hinge"};
    case JointType::slider:
      return {"slider", Line::rod, {Pin::square, Pin::square}};
    case JointType::weld:
      return {"weld", Line::rod, {Pin::square, Pin::square}};
    case JointType::rope:
      return {"rope", Line::rope};
    case JointType::wheel:
      return {"wheel", Line::rod, {Pin::hub, Pin::square}};
    case JointType::target:
      return {"target", Line::pull, {Pin::round, Pin::cross}};
  }
  return {};
}

}  // namespace invar2d::harness
