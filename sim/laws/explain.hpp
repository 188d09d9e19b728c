#pragma once

#include <functional>
#include <string>

#include "laws/findings.hpp"

namespace invar2d::detail::laws {

/// Puts a finding into words.
LawFinding explain(const Finding& finding, const std::function<std::string(BodyId)>& name_of);

}  // namespace invar2d::detail::laws
