#pragma once

#include <vector>

#include "session/run.hpp"

namespace invar2d::harness {

/// Names the bodies behind each failed check of the ledger, by running again up to its step with
/// the books of each body open.
void assign_blame(const RunSpec& spec, std::vector<CheckResult>& checks);

/// The same for a check that has failed in the session's last step. It needs `body_books`.
void blame_last_step(const Session& session, CheckResult& check);

}  // namespace invar2d::harness
