#pragma once

#include <vector>

#include "session/run.hpp"

namespace invar2d::harness {

/// Names the bodies behind each failed check of the ledger, by running again up to its step with
/// the books of each body open.
void assign_blame(const RunSpec& spec, std::vector<CheckResult>& checks);

}  // namespace invar2d::harness
