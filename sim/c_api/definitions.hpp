#pragma once

#include <invar2d/invar2d.h>

#include <invar2d/body.hpp>
#include <invar2d/settings.hpp>

// A caller's struct is as long as its `struct_size` says. Fields beyond that take their defaults.

namespace invar2d::c_api {

WorldDef world_def_from_c(const invar2d_world_def* given);
WorldOptions world_options_from_c(const invar2d_world_def* given);
BodyDef body_def_from_c(const invar2d_body_def* given);
BodyChange body_change_from_c(const invar2d_body_def* given, std::uint32_t fields);
JointDef joint_def_from_c(const invar2d_joint_def* given);

}  // namespace invar2d::c_api
