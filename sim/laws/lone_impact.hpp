#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Most impacts of a large world are lossless, in the middle of the step, between bodies that do
/// nothing else in it. Such a body needs no track: its copy becomes the start from which free
/// flight would lead to the same end. False, with nothing changed, unless the impact is of that
/// kind and does no work.
bool fold_into_flight(Inquiry& inquiry, const Exchange& exchange);

}  // namespace invar2d::detail::laws
