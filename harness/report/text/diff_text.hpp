#pragma once

#include <cstddef>
#include <string>

#include "diff/divergence.hpp"
#include "io/json.hpp"
#include "report/ci/ci_report.hpp"

// What `diff` prints.

namespace invar2d::harness {

/// "SAME" or "THEY PART".
[[nodiscard]] std::string diff_verdict(const DiffResult& result);
/// What follows the verdict: "at step 3, by their input", or "in every step", and how far that
/// goes.
[[nodiscard]] std::string diff_summary(const DiffResult& result);
/// The first `most` differences.
[[nodiscard]] TextTable difference_table(const DiffResult& result, std::size_t most);

[[nodiscard]] std::string diff_text(const DiffResult& result, bool colour);
[[nodiscard]] Json diff_json(const DiffResult& result);
/// One test case. `command` runs the diff again.
[[nodiscard]] CiReport ci_report(const DiffResult& result, const std::string& command);

}  // namespace invar2d::harness
