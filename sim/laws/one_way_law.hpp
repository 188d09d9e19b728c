#pragma once

#include <functional>

#include "laws/solid.hpp"

namespace invar2d::detail::laws {

/// How deep a visitor lies in what is one-way at a time of the step, if it is first moved by so
/// many lengths along the stopping side and across it.
using VisitorDepth = std::function<double(double time, V2 moved)>;

/// Whether the visitor went in during the step, and beyond doubt from the stopping side. The two
/// went no farther than `travel`.
bool enters_from_stopping_side(const VisitorDepth& depth, double dt, double travel,
                               double thickness);

}  // namespace invar2d::detail::laws
