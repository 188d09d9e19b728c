#include "report/text/verify_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_explained_verdicts = 10;

std::string range_end_text(const std::optional<double>& value, bool is_flag) {
  if (!value) {
    return "-";
  }
  if (is_flag) {
    return *value != 0 ? "true" : "false";
  }
  // Adding 0 turns −0 into 0.
  return fmt::format("{:.{}g}", *value + 0.0, std::abs(*value) < 1e-4 ? 2 : 7);
}

std::string explained_verdict(const CheckVerdict& verdict, bool colour) {
  std::string text =
      fmt::format("{}  {}\n", painted(verdict_name(verdict.verdict), Tone::bad, colour),
                  printable(verdict.message));
  for (const std::string& line : {verdict.advice, verdict.reproduce}) {
    text += line.empty() ? "" : "      " + printable(line) + "\n";
  }
  return text;
}

}  // namespace

std::string verify_scope(const VerifyResult& result) {
  std::string text =
      fmt::format("seed {}, {} steps: as it is, with {} nudges", result.base.seed,
                  result.base.steps, std::ranges::count(result.variants, 1U, &Variant::fineness));
  for (const Variant& variant : result.variants) {
    text += variant.fineness > 1 ? fmt::format(", at {}", variant.name) : "";
  }
  return text;
}

std::string verify_tally(const VerifyResult& result) {
  return fmt::format("{} of {} checks hold; nudged runs {}", result.holding(), result.checks.size(),
                     result.horizon ? fmt::format("part at step {}", *result.horizon)
                                    : std::string("stay together"));
}

TextTable verdict_table(const VerifyResult& result, bool all_gates) {
  TextTable table{{"result", "check", "low", "high", "spread"}};
  for (const CheckVerdict& verdict : result.checks) {
    const CheckResult& check = verdict.check;
    if (all_gates || !check.is_default || check.must_fail || verdict.verdict != Verdict::holds) {
      const bool spreads = verdict.low && verdict.high && !check.is_flag;
      table.rows.push_back({std::string(verdict_name(verdict.verdict)), verdict.label,
                            range_end_text(verdict.low, check.is_flag),
                            range_end_text(verdict.high, check.is_flag),
                            spreads ? fmt::format("{:.2g}", *verdict.high - *verdict.low) : "-"});
    }
  }
  return table;
}

std::string verify_text(const VerifyResult& result, bool colour) {
  TextTable table = verdict_table(result, false);
  if (const std::size_t gates = result.checks.size() - table.rows.size(); gates > 0) {
    table.rows.push_back({"holds", fmt::format("{} of the default gates", gates), "", "", ""});
  }
  std::string text =
      fmt::format("{}: {}\n\n{}\n", painted(printable(result.base.scenario), Tone::strong, colour),
                  verify_scope(result), table_text(table, colour));
  std::size_t wrong = 0;
  for (const CheckVerdict& verdict : result.checks) {
    if (verdict.verdict != Verdict::holds && ++wrong <= most_explained_verdicts) {
      text += explained_verdict(verdict, colour) + "\n";
    }
  }
  if (wrong > most_explained_verdicts) {
    text += fmt::format("and {} more; --json lists them\n", wrong - most_explained_verdicts);
  }
  for (const std::string& note : result.notes) {
    text += "note: " + printable(note) + "\n";
  }
  const bool passed = result.passed();
  return text + warnings_text(result.base, colour) +
         painted(passed ? "PASS" : "FAIL", passed ? Tone::good : Tone::bad, colour) + " " +
         verify_tally(result) + "\n";
}

}  // namespace invar2d::harness
