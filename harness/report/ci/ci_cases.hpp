#pragma once

#include <span>
#include <string>

#include "report/ci/ci_report.hpp"

// Each command's result as test cases.

namespace invar2d::harness {

struct AuditResult;
struct FileResult;
struct SweepResult;
struct VerifyResult;

/// A case for each file.
[[nodiscard]] CiReport ci_report(std::span<const FileResult> results, std::string_view command);
/// A case for each run that failed, one for all that passed, and one for each problem of a merge.
[[nodiscard]] CiReport ci_report(const SweepResult& result);
/// A case for each check.
[[nodiscard]] CiReport ci_report(const AuditResult& result);
[[nodiscard]] CiReport ci_report(const VerifyResult& result, const std::string& file);

}  // namespace invar2d::harness
