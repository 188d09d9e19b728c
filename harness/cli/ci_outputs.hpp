#pragma once

#include <optional>

#include "cli/command.hpp"
#include "io/output_file.hpp"
#include "report/ci/ci_report.hpp"

namespace invar2d::harness {

/// --junit and --markdown.
[[nodiscard]] Flags ci_flags();

/// The files that those flags name, and annotations under GitHub Actions.
class CiOutputs {
 public:
  /// Opens the files, so that a bad path is found before the work is done.
  explicit CiOutputs(const Arguments& arguments);

  void write(const CiReport& report);

 private:
  std::optional<OutputFile> junit_;
  std::optional<OutputFile> markdown_;
};

}  // namespace invar2d::harness
