#include "c_api/boundary.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace invar2d::c_api {
namespace {

// Enums cross the boundary as their numbers.
constexpr bool same(int number, auto value) { return number == static_cast<int>(value); }
static_assert(same(INVAR2D_BOUNDARY_WALLS, Boundary::walls) &&
              same(INVAR2D_BOUNDARY_WRAP, Boundary::wrap));
static_assert(same(INVAR2D_BODY_FIXED, BodyType::fixed) &&
              same(INVAR2D_BODY_KINEMATIC, BodyType::kinematic));
static_assert(same(INVAR2D_SPLIT_CUT, SplitMode::cut) &&
              same(INVAR2D_SPLIT_HALVES, SplitMode::halves) &&
              same(INVAR2D_SPLIT_ARCADE, SplitMode::arcade) &&
              same(INVAR2D_SPLIT_PARTS, SplitMode::parts));
static_assert(same(INVAR2D_SHAPE_POLYGON, ShapeKind::polygon) &&
              same(INVAR2D_SHAPE_CAPSULE, ShapeKind::capsule) &&
              same(INVAR2D_SHAPE_CHAIN, ShapeKind::chain) &&
              same(INVAR2D_SHAPE_COMPOUND, ShapeKind::compound));
static_assert(same(INVAR2D_JOINT_SPRING, JointType::spring) &&
              same(INVAR2D_JOINT_HINGE, JointType::hinge) &&
              same(INVAR2D_JOINT_SLIDER, JointType::slider) &&
              same(INVAR2D_JOINT_WELD, JointType::weld) &&
              same(INVAR2D_JOINT_ROPE, JointType::rope) &&
              same(INVAR2D_JOINT_WHEEL, JointType::wheel) &&
              same(INVAR2D_JOINT_TARGET, JointType::target));
static_assert(same(INVAR2D_LAWS_AUTOMATIC, LawMode::automatic) &&
              same(INVAR2D_LAWS_ALL, LawMode::all));
static_assert(INVAR2D_WALLS_ID == detail::packed(walls_id) &&
              INVAR2D_TILES_ID == detail::packed(tiles_id));
static_assert(same(INVAR2D_CONTACT_IMPACT, ContactEventType::impact) &&
              same(INVAR2D_CONTACT_END, ContactEventType::contact_end) &&
              same(INVAR2D_CONTACT_CRUSH, ContactEventType::crush));
static_assert(same(INVAR2D_EVENT_REMOVE, BodyEventType::remove) &&
              same(INVAR2D_EVENT_SPLIT, BodyEventType::split));

/// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 512> last_error{};

invar2d_status report(invar2d_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

invar2d_status report_exception_in_flight() noexcept {
  try {
    throw;
  } catch (const TooSmall& error) {
    return report(INVAR2D_TOO_SMALL, error.what());
  } catch (const Error& error) {
    return report(INVAR2D_REFUSED, error.what());
  } catch (const std::bad_alloc&) {
    return report(INVAR2D_FAILED, "out of memory");
  } catch (const std::exception& error) {
    return report(INVAR2D_FAILED, error.what());
  } catch (...) {
    return report(INVAR2D_FAILED, "an unknown fault");
  }
}

}  // namespace invar2d::c_api

const char* invar2d_last_error() { return invar2d::c_api::last_error.data(); }
const char* invar2d_version() { return INVAR2D_VERSION; }
uint32_t invar2d_physics_revision() { return invar2d::physics_revision; }
