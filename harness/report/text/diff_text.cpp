#include "report/text/diff_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_printed_differences = 16;

std::string_view cause_name(Divergence::Cause cause) {
  constexpr std::array<std::string_view, 4> names{"scenario", "input", "physics", "game"};
  return names[static_cast<std::size_t>(cause)];
}

std::optional<std::uint64_t> ulps_of(const FieldDifference& difference, Precision precision) {
  const double* const a = std::get_if<double>(&difference.a);
  const double* const b = std::get_if<double>(&difference.b);
  return a != nullptr && b != nullptr ? ulps_between(*a, *b, precision) : std::nullopt;
}

std::string field_text(const FieldValue& value) {
  const double* const number = std::get_if<double>(&value);
  return number != nullptr ? number_text(*number) : in_quotes(std::get<std::string>(value));
}

Json field_json(const FieldValue& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

std::string differences_text(const DiffResult& result, bool colour) {
  const TextTable table = difference_table(result, most_printed_differences);
  if (table.rows.empty()) {
    return "";
  }
  const auto line = [](const std::vector<std::string>& cells) {
    return printable(fmt::format("{:<12} {:<16} {:>24} {:>24} {:>8}", cells[0], cells[1], cells[2],
                                 cells[3], cells[4]));
  };
  std::string text =
      "\n" + painted(line({"body", "field", "a", "b", "ulps"}), Tone::faint, colour) + "\n";
  for (const std::vector<std::string>& row : table.rows) {
    text += line(row) + "\n";
  }
  const std::size_t more = result.divergence->differences.size() - table.rows.size();
  return text + (more == 0 ? "" : fmt::format("and {} more; --json gives all\n", more));
}

/// Goes on from a verdict; empty if all was compared exactly.
std::string limits_of_diff(const DiffResult& result) {
  std::string text =
      result.tolerance > 0 ? fmt::format(", with a tolerance of {}", result.tolerance) : "";
  std::vector<std::string> names;
  names.reserve(result.not_compared.size());
  for (const std::string& name : result.not_compared) {
    names.push_back(in_quotes(name));
  }
  if (!names.empty()) {
    text += fmt::format("; {} {} not compared without --compare all", word_list(names),
                        names.size() == 1 ? "is" : "are");
  }
  text += result.lacks_columns ? "; a column that only one has is not compared" : "";
  return text + (result.lacks_fields ? "; a field that only one has is not compared" : "");
}

std::string extent_of_diff(const DiffResult& result) {
  if (result.compared_until) {
    return fmt::format("in the first {} steps; the rest is not compared, as one is cut short",
                       *result.compared_until);
  }
  return result.is_partial() ? "in what was compared" : "in every step";
}

}  // namespace

std::string diff_verdict(const DiffResult& result) {
  return result.divergence ? "THEY PART" : "SAME";
}

std::string diff_summary(const DiffResult& result) {
  const std::optional<Divergence>& divergence = result.divergence;
  return (divergence ? fmt::format("at step {}, by their {}", divergence->step,
                                   cause_name(divergence->cause))
                     : extent_of_diff(result)) +
         limits_of_diff(result);
}

TextTable difference_table(const DiffResult& result, std::size_t most) {
  TextTable table{{"body", "field", "A", "B", "ulps"}};
  const std::size_t count = result.divergence ? result.divergence->differences.size() : 0;
  for (std::size_t k = 0; k < std::min(count, most); ++k) {
    const FieldDifference& difference = result.divergence->differences[k];
    const std::optional<std::uint64_t> ulps = ulps_of(difference, result.precision);
    table.rows.push_back(
        {difference.body, difference.field, field_text(difference.a), field_text(difference.b),
         ulps ? fmt::format("{:.{}g}", static_cast<double>(*ulps), *ulps < 1'000'000 ? 6 : 2)
              : ""});
  }
  return table;
}

std::string diff_text(const DiffResult& result, bool colour) {
  const std::optional<Divergence>& divergence = result.divergence;
  const Tone agreed = result.is_partial() ? Tone::caution : Tone::good;
  std::string text = painted(diff_verdict(result), divergence ? Tone::bad : agreed, colour) + " " +
                     printable(diff_summary(result)) + "\n";
  if (divergence && !divergence->note.empty()) {
    text += printable(divergence->note) + "\n";
  }
  if (divergence && divergence->state_step) {
    text +=
        fmt::format("This machine cannot reproduce both, so these are the states after {} steps.\n",
                    *divergence->state_step);
  }
  return text + differences_text(result, colour);
}

Json diff_json(const DiffResult& result) {
  const std::optional<Divergence>& divergence = result.divergence;
  Json json{{"same", !divergence}};
  if (!result.not_compared.empty()) {
    json["not_compared"] = result.not_compared;
  }
  if (result.compared_until) {
    json["compared_steps"] = *result.compared_until;
  }
  if (!result.warnings.empty()) {
    json["warnings"] = result.warnings;
  }
  if (!divergence) {
    return json;
  }
  json["step"] = divergence->step;
  json["cause"] = cause_name(divergence->cause);
  if (!divergence->note.empty()) {
    json["note"] = divergence->note;
  }
  if (divergence->state_step) {
    json["state_step"] = *divergence->state_step;
    json["bodies"] = divergence->bodies;
  }
  Json rows = Json::array();
  for (const FieldDifference& difference : divergence->differences) {
    const std::optional<std::uint64_t> ulps = ulps_of(difference, result.precision);
    rows.push_back({{"body", difference.body},
                    {"field", difference.field},
                    {"a", field_json(difference.a)},
                    {"b", field_json(difference.b)},
                    {"ulps", ulps ? Json(*ulps) : Json()}});
  }
  json["differences"] = std::move(rows);
  return json;
}

CiReport ci_report(const DiffResult& result, const std::string& command) {
  const std::string verdict = diff_verdict(result) + " " + diff_summary(result);
  CiReport report{.suite = fmt::format("invar2d diff {} {}", result.files[0], result.files[1]),
                  .summary = verdict + ".",
                  .table = difference_table(result, most_printed_differences)};
  // Of a case that passes, a CI system shows only the name.
  CiCase& test = report.cases.emplace_back(
      CiCase{.name = "same " + extent_of_diff(result) + limits_of_diff(result),
             .warnings = result.warnings});
  if (result.divergence) {
    std::string note = result.divergence->note;
    for (const std::vector<std::string>& row : report.table.rows) {
      note += fmt::format("{}{}{}{}: {} and {}", note.empty() ? "" : "\n", row[0],
                          row[0].empty() ? "" : " ", row[1], row[2], row[3]);
    }
    test.findings.push_back({"diverged", verdict, note, command, {result.files[0]}});
  }
  return report;
}

}  // namespace invar2d::harness
