#pragma once

#include <string>

#include "report/text/text_table.hpp"
#include "verify/verify.hpp"

namespace invar2d::harness {

/// "seed 0, 600 steps: as it is, with 6 nudges, at dt/2, at dt/4".
[[nodiscard]] std::string verify_scope(const VerifyResult& result);
/// "9 of 10 checks hold; nudged runs part at step 212".
[[nodiscard]] std::string verify_tally(const VerifyResult& result);
/// A row for each check; without `all_gates`, none for a default gate that holds.
[[nodiscard]] TextTable verdict_table(const VerifyResult& result, bool all_gates);

[[nodiscard]] std::string verify_text(const VerifyResult& result, bool colour);

}  // namespace invar2d::harness
