#pragma once

#include <cstdint>
#include <invar2d/joint.hpp>

// A handle as one number, as C and Python have it. A joint's has a bit set that no index reaches,
// so that neither kind passes for the other.

namespace invar2d::detail {

inline constexpr std::uint32_t joint_mark = 1U << 31U;

constexpr std::uint64_t packed(BodyId body) {
  return std::uint64_t{body.generation} << 32U | body.index;
}
constexpr std::uint64_t packed(JointId joint) {
  return packed(BodyId{joint.index ^ joint_mark, joint.generation});
}

constexpr BodyId unpacked_body(std::uint64_t handle) {
  return {static_cast<std::uint32_t>(handle), static_cast<std::uint32_t>(handle >> 32U)};
}
constexpr JointId unpacked_joint(std::uint64_t handle) {
  const BodyId parts = unpacked_body(handle);
  return {parts.index ^ joint_mark, parts.generation};
}

/// Calls `use` with the `BodyId` or the `JointId` that the handle is.
template <class Use>
auto with_unpacked(std::uint64_t handle, const Use& use) {
  return (handle & joint_mark) != 0 ? use(unpacked_joint(handle)) : use(unpacked_body(handle));
}

}  // namespace invar2d::detail
