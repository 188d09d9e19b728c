#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace invar2d::harness {

/// The pages and CI reports that an earlier run has left under the names of this one's. If this one
/// ends in an error, they would go on saying PASS.
class StaleReports {
 public:
  explicit StaleReports(const Invocation& invocation);

  /// Puts a report of the error in place of each that has not been written since.
  void replace_with(const std::string& error) const;

 private:
  struct Report {
    std::string_view flag;
    std::string path;
    std::filesystem::file_time_type written;
  };

  const Invocation& invocation_;
  std::vector<Report> reports_;
};

}  // namespace invar2d::harness
