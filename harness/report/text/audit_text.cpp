#include "report/text/audit_text.hpp"

#include <fmt/format.h>

#include "report/text/terminal.hpp"

namespace invar2d::harness {

std::string audit_scope(const AuditResult& result) {
  std::string text = fmt::format("steps {} to {}", result.first_step, result.last_step);
  for (const auto& [count, noun] :
       {std::pair(result.rows, "row"), std::pair(result.splits, "split"),
        std::pair(result.spawns, "spawn"), std::pair(result.removals, "removal"),
        std::pair(result.rollbacks, "rollback")}) {
    text += count == 0 ? "" : fmt::format(", {} {}{}", count, noun, count == 1 ? "" : "s");
  }
  return text;
}

TextTable check_table(const AuditResult& result) {
  TextTable table{{"check", "worst", "limit", "result"}};
  for (const CheckResult& check : result.checks) {
    std::vector<std::string>& row = table.rows.emplace_back(1, check.metric);
    if (check.is_flag) {
      row.insert(row.end(), {check.value != 0 ? "true" : "false", "true"});
    } else if (check.max) {
      row.insert(row.end(), {fmt::format("{:.2g}", check.value), fmt::format("<= {}", *check.max)});
    } else {
      row.insert(row.end(),
                 {fmt::format("{}", check.value), fmt::format(">= {}", check.min.value_or(0))});
    }
    row.emplace_back(check.passed ? "pass" : "FAIL");
  }
  return table;
}

std::string notes_text(const AuditResult& result, bool colour, std::string_view indent) {
  std::string text;
  for (const std::string& note : result.notes) {
    text +=
        fmt::format("{}{} {}\n", indent, painted("note", Tone::caution, colour), printable(note));
  }
  return text;
}

std::string audit_text(const AuditResult& result, bool colour) {
  std::string text =
      fmt::format("{}: {}\n\n{}\n", painted(printable(result.file), Tone::strong, colour),
                  audit_scope(result), table_text(check_table(result), colour));
  text += notes_text(result, colour);
  for (CheckResult check : result.failures()) {
    check.reproduce.clear();  // it is the command that was just typed
    text += failure_text(check, colour);
  }
  return text + (result.passed ? painted("PASS", Tone::good, colour) + "\n" : "");
}

}  // namespace invar2d::harness
