#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/audit_flags.hpp"
#include "cli/audit_settings.hpp"
#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/file_checks.hpp"
#include "cli/page_output.hpp"
#include "platform/paths.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/audit_page.hpp"
#include "report/text/audit_text.hpp"

namespace invar2d::harness {
namespace {

Exit audit_one(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string& path = arguments.operands[0];
  AuditOptions options = read_audit_options(invocation, arguments, path);
  CiOutputs ci(arguments);
  PageOutput html(arguments);

  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(as_path(path), no_size);
  Progress progress("audit", no_size ? 0 : size);
  options.on_progress = [&](std::uint64_t bytes) { progress.update(bytes); };
  const AuditPage audited =
      html.wanted() ? audit_with_page(path, options) : AuditPage{audit_trace(path, options)};
  progress.clear();
  const AuditResult& result = audited.result;
  invocation.console.show(audit_json(result), audit_text(result, invocation.console.colour()));
  ci.write(ci_report(result));
  html.write([&] { return audited.html; });
  return result.passed ? Exit::passed : Exit::failed;
}

Exit audit_files(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  for (const std::string& path : arguments.operands) {
    if (is_audit_settings(path)) {
      throw InputError({path}, "this holds an audit's settings, not a trace; `check` runs it");
    }
  }
  if (arguments.operands.size() == 1) {
    return audit_one(invocation);
  }
  // A bad flag is told of once.
  static_cast<void>(read_audit_options(arguments));
  std::vector<FileResult> results;
  for (const std::string& path : arguments.operands) {
    results.push_back({.file = path});
  }
  return check_files(invocation, results, [&](FileResult& result, CheckPage*) {
    result.audit = audit_trace(result.file, read_audit_options(invocation, arguments, result.file));
  });
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .operands = "TRACE...",
          .summary = "apply the gate to CSV traces from any engine",
          .example = "audit game.csv --float32 --laws all --dt 1/60 --size 800,600",
          .flags = joined({audit_flags(), ci_flags(), page_flags()}),
          .run = audit_files};
}

}  // namespace invar2d::harness
