#pragma once

#include <string>
#include <vector>

#include "io/errors.hpp"
#include "report/text/text_table.hpp"

// What a command tells a CI system, before it takes the form of one. All text is plain.

namespace invar2d::harness {

/// One thing that went wrong.
struct Finding {
  std::string metric;
  std::string message;  ///< one line
  std::string note;
  std::string reproduce;
  Place place;
};

struct CiCase {
  std::string name;
  double seconds = 0;
  std::vector<Finding> findings;  ///< none if the case passed
  bool is_error = false;          ///< it could not be run or read
  std::vector<std::string> warnings;
  std::string file;  ///< if it is left empty, that of its first finding
};

struct CiReport {
  std::string suite;    ///< the command, and its scenario if it has only one
  std::string summary;  ///< one sentence
  double seconds = 0;
  TextTable table;
  std::vector<CiCase> cases;
  std::vector<std::string> warnings;  ///< that belong to no one case
};

/// Any bytes as the text of an element or a quoted attribute, in XML or HTML.
[[nodiscard]] std::string xml_text(std::string_view text);

/// The report's warnings, then those of its cases, each with its case's name.
[[nodiscard]] std::vector<std::string> warning_lines(const CiReport& report, std::size_t most);

/// JUnit XML as Jenkins, GitLab and the GitHub actions read it. Test names are made unique.
[[nodiscard]] std::string junit_xml(const CiReport& report);
/// GitHub-flavoured, and short enough for a job summary or a comment.
[[nodiscard]] std::string markdown_summary(const CiReport& report);
/// Workflow commands that GitHub shows beside the lines of a pull request. Files under
/// `workspace` are named relative to it.
[[nodiscard]] std::string github_annotations(const CiReport& report, const std::string& workspace);

}  // namespace invar2d::harness
