#pragma once

#include "casters.hpp"

// In the order in which they are bound, as each names the classes of those before it.

namespace invar2d::python {

void bind_helpers(nb::module_& module);
void bind_readings(nb::module_& module);
void bind_values(nb::module_& module);
void bind_world_view(nb::module_& module);
void bind_world(nb::module_& module);
void bind_harness(nb::module_& module);

}  // namespace invar2d::python
