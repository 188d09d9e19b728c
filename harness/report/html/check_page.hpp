#pragma once

#include <map>
#include <span>
#include <string>

#include "report/ci/ci_report.hpp"
#include "report/ci/file_result.hpp"
#include "session/run.hpp"

namespace invar2d::harness {

/// The page of several files: a table of the files, which leads to a card for each that failed.
class CheckPage {
 public:
  /// Runs `spec` again up to its first failure, and draws that moment for the file's card. Only
  /// the first few files get a picture.
  void illustrate(const std::string& file, const RunSpec& spec, const RunReport& report);

  [[nodiscard]] std::string html(const std::string& command, std::span<const std::string> paths,
                                 std::span<const FileResult> results, const CiReport& report) const;

 private:
  std::map<std::string, std::string> pictures_;
};

}  // namespace invar2d::harness
