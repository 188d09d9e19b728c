#include "cli/ci_outputs.hpp"

#include <cstdio>
#include <cstdlib>

namespace invar2d::harness {

Flags ci_flags() {
  return {{"--junit", "FILE", Flag::Kind::output_file, "write the results as JUnit XML"},
          {"--markdown", "FILE", Flag::Kind::output_file, "write a summary in Markdown"}};
}

CiOutputs::CiOutputs(const Arguments& arguments) {
  if (const std::optional<std::string> path = arguments.text("--junit")) {
    junit_.emplace(*path);
  }
  if (const std::optional<std::string> path = arguments.text("--markdown")) {
    markdown_.emplace(*path);
  }
}

void CiOutputs::write(const CiReport& report) {
  const char* const in_actions = std::getenv("GITHUB_ACTIONS");
  if (in_actions != nullptr && std::string_view(in_actions) == "true") {
    // The runner reads both streams, and standard output may be taken by --json.
    const char* const workspace = std::getenv("GITHUB_WORKSPACE");
    std::fputs(github_annotations(report, workspace != nullptr ? workspace : "").c_str(), stderr);
  }
  if (junit_) {
    junit_->write(junit_xml(report));
    junit_->commit();
  }
  if (markdown_) {
    markdown_->write(markdown_summary(report));
    markdown_->commit();
  }
}

}  // namespace invar2d::harness
