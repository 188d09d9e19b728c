#include "cli/stale_reports.hpp"

#include <fstream>

#include "io/output_file.hpp"
#include "platform/paths.hpp"
#include "platform/streams.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"

namespace invar2d::harness {
namespace {

/// Any other file may be an input that the command has not yet come to know.
bool is_our_report(const std::string& path) {
  std::string start(8192, '\0');
  std::ifstream(as_path(path), std::ios::binary).read(start.data(), std::ssize(start));
  return (start.starts_with("<!DOCTYPE html>") || start.starts_with("<?xml") ||
          start.starts_with("## ")) &&
         start.find("invar2d ") != std::string::npos;
}

}  // namespace

StaleReports::StaleReports(const Invocation& invocation) : invocation_(invocation) {
  for (const std::string_view flag : {"--html", "--junit", "--markdown"}) {
    const std::optional<std::string> path = invocation.arguments.text(flag);
    if (std::error_code ignored; path && !is_stream(*path) && is_our_report(*path)) {
      reports_.push_back({flag, *path, std::filesystem::last_write_time(as_path(*path), ignored)});
    }
  }
}

void StaleReports::replace_with(const std::string& error) const {
  const std::string command(invocation_.command.name);
  const std::vector<std::string>& operands = invocation_.arguments.operands;
  const std::string subject = operands.empty() ? command : operands.front();
  const Finding finding{.metric = "error", .message = error};
  const CiReport report{.suite = "invar2d " + command,
                        .summary = "It could not be run.",
                        .cases = {{.name = subject, .findings = {finding}, .is_error = true}}};
  const Card card{"The error", {finding}};
  for (const auto& [flag, path, written] : reports_) {
    if (std::error_code ignored;
        std::filesystem::last_write_time(as_path(path), ignored) != written) {
      continue;
    }
    try {
      write_file(path, flag == "--junit" ? junit_xml(report)
                       : flag == "--markdown"
                           ? markdown_summary(report)
                           : page_html({.command = command,
                                        .subject = subject,
                                        .passed = false,
                                        .verdict = "ERROR",
                                        .summary = "it could not be run",
                                        .content_html = cards_html({&card, 1}, 1)}));
    } catch (const OutputError&) {
      // The first error is the one to tell of.
    }
  }
}

}  // namespace invar2d::harness
