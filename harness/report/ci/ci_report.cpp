#include "report/ci/ci_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "io/text_file.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t max_markdown_cases = 30;
constexpr std::size_t max_warnings = 10;  // GitHub shows no more for a step
constexpr std::size_t max_markdown_rows = 500;
constexpr std::size_t max_annotations = 10;  // nor more errors

/// Valid UTF-8 without the characters that XML forbids, whatever bytes a file's name has.
std::string legible(std::string_view bytes) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  std::string text;
  for (const char c : bytes) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    text += is_control ? replacement : std::string_view(&c, 1);
  }
  text = as_utf8(text);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = text.find(forbidden, at)) != std::string::npos;) {
      text.replace(at, forbidden.size(), replacement);
    }
  }
  return text;
}

/// Puts `format`, filled with the character's code, in place of each of `special`.
std::string coded(std::string_view text, std::string_view special, std::string_view format) {
  std::string result;
  for (const char c : legible(text)) {
    if (special.find(c) == std::string_view::npos) {
      result += c;
    } else {
      result += fmt::format(fmt::runtime(format), static_cast<int>(c));
    }
  }
  return result;
}

std::string markdown_text(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\n', ' ');
  std::string escaped;
  line = coded(line, "<>&@", "&#{0};");
  const auto is_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  for (std::size_t k = 0; k < line.size(); ++k) {
    // An underscore inside a word is no markup, and metrics are full of them.
    const bool is_markup =
        line[k] == '_' ? !is_word(k - 1) || !is_word(k + 1)
                       : std::string_view("\\`*[]|~$").find(line[k]) != std::string_view::npos;
    escaped += is_markup ? "\\" : "";
    escaped += line[k];
  }
  return escaped;
}

std::string code_block(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fmt::format("{0}text\n{1}{0}\n\n", fence, legible(text));
}

std::string finding_text(const Finding& finding) {
  std::string text;
  for (const std::string* line : {&finding.message, &finding.note, &finding.reproduce}) {
    text += line->empty() ? "" : *line + "\n";
  }
  return text;
}

/// Checks that fail together share a command, which is then given once.
std::string findings_text(const CiCase& test) {
  std::string text;
  for (std::size_t k = 0; k < test.findings.size(); ++k) {
    Finding finding = test.findings[k];
    if (k + 1 < test.findings.size() && test.findings[k + 1].reproduce == finding.reproduce) {
      finding.reproduce.clear();
    }
    text += finding_text(finding);
  }
  return text;
}

std::string element_text(std::string_view text) { return coded(text, "<>&", "&#{0};"); }

bool went_wrong(const CiCase& test) { return !test.findings.empty(); }

std::string junit_warnings(const std::vector<std::string>& warnings, std::string_view indent) {
  std::string text;
  for (const std::string& warning : warnings) {
    text += element_text("warning: " + warning + "\n");
  }
  return text.empty() ? "" : fmt::format("{}<system-err>{}</system-err>\n", indent, text);
}

std::string junit_case(const CiCase& test, const std::string& suite, const std::string& name) {
  // Jenkins takes what follows the last dot for the class, and the rest for its package.
  std::string class_name = suite;
  std::ranges::replace(class_name, '.', '_');
  const std::string& file =
      test.file.empty() && went_wrong(test) ? test.findings.front().place.file : test.file;
  const std::string start =
      fmt::format(R"(    <testcase classname="{}" name="{}"{} time="{:.3f}")", class_name, name,
                  file.empty() ? "" : fmt::format(R"( file="{}")", xml_text(file)), test.seconds);
  std::string inside;
  if (went_wrong(test)) {
    const Finding& first = test.findings.front();
    inside = fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                         test.is_error ? "error" : "failure", xml_text(first.metric),
                         xml_text(first.message), element_text(findings_text(test)));
  }
  inside += junit_warnings(test.warnings, "      ");
  return start + (inside.empty() ? "/>\n" : ">\n" + inside + "    </testcase>\n");
}

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += " " + markdown_text(cell) + " |";
  }
  return row + "\n";
}

std::string markdown_table(const TextTable& table) {
  if (table.rows.empty()) {
    return "";
  }
  std::string text = markdown_row(table.headings) +
                     markdown_row(std::vector<std::string>(table.headings.size(), "---"));
  for (std::size_t k = 0; k < std::min(table.rows.size(), max_markdown_rows); ++k) {
    text += markdown_row(table.rows[k]);
  }
  if (table.rows.size() > max_markdown_rows) {
    text += fmt::format("\n{} more rows are left out.\n", table.rows.size() - max_markdown_rows);
  }
  return text;
}

std::string path_in_workspace(const std::string& file, const std::string& workspace) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path inside =
      workspace.empty() ? fs::path() : fs::relative(as_path(file), as_path(workspace), ignored);
  return (inside.empty() || *inside.begin() == as_path("..") ? as_path(file).lexically_normal()
                                                             : inside)
      .generic_string();
}

std::string annotation(const CiCase& test, const Finding& finding, const std::string& workspace) {
  const auto property = [](std::string_view text) { return coded(text, "%\n:,", "%{0:02X}"); };
  std::string where;
  if (const Place& place = finding.place; !place.file.empty()) {
    where = fmt::format("file={},line={},", property(path_in_workspace(place.file, workspace)),
                        std::max<std::size_t>(place.line, 1));
    where += place.column == 0 ? "" : fmt::format("col={},", place.column);
  }
  std::string text = finding_text(finding);
  text.resize(text.size() - (text.empty() ? 0 : 1));
  return fmt::format("::error {}title={}::{}\n", where,
                     property(fmt::format("{} ({})", finding.metric, test.name)),
                     coded(text, "%\n", "%{0:02X}"));
}

}  // namespace

std::string xml_text(std::string_view text) { return coded(text, "<>&\"\n\t", "&#{0};"); }

std::vector<std::string> warning_lines(const CiReport& report, std::size_t most) {
  std::vector<std::string> lines = report.warnings;
  for (const CiCase& test : report.cases) {
    for (const std::string& warning : test.warnings) {
      const bool is_named =
          warning.starts_with(test.name + ":") || warning.starts_with(test.name + " ");
      lines.push_back(is_named ? warning : test.name + ": " + warning);
    }
  }
  if (const std::size_t count = lines.size(); count >= most) {
    lines.resize(most - 1);
    lines.push_back(fmt::format("and {} more, which --json lists", count - lines.size()));
  }
  return lines;
}

std::string junit_xml(const CiReport& report) {
  const auto errors = std::ranges::count_if(report.cases, &CiCase::is_error);
  const std::string suite = xml_text(report.suite);
  const std::string attributes = fmt::format(
      R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", suite, report.cases.size(),
      std::ranges::count_if(report.cases, went_wrong) - errors, errors, report.seconds);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n",
      attributes);
  std::set<std::string> names;
  for (const CiCase& test : report.cases) {
    const std::string stem = xml_text(test.name);
    std::string name = stem;
    for (int copy = 2; !names.insert(name).second; ++copy) {
      name = fmt::format("{} ({})", stem, copy);
    }
    xml += junit_case(test, suite, name);
  }
  return xml + junit_warnings(report.warnings, "    ") + "  </testsuite>\n</testsuites>\n";
}

std::string markdown_summary(const CiReport& report) {
  const auto wrong = static_cast<std::size_t>(std::ranges::count_if(report.cases, went_wrong));
  std::string text = fmt::format("## {}: {}\n\n{}\n\n", wrong == 0 ? "PASS" : "FAIL",
                                 markdown_text(report.suite), markdown_text(report.summary));
  std::size_t shown = 0;
  for (const CiCase& test : report.cases) {
    if (went_wrong(test) && shown++ < max_markdown_cases) {
      text +=
          fmt::format("### {}\n\n{}", markdown_text(test.name), code_block(findings_text(test)));
    }
  }
  if (wrong > max_markdown_cases) {
    text += fmt::format("Only the first {} failures are shown.\n\n", max_markdown_cases);
  }
  for (const std::string& line : warning_lines(report, max_warnings)) {
    text += "**Warning:** " + markdown_text(line) + "\n\n";
  }
  return text + markdown_table(report.table);
}

std::string github_annotations(const CiReport& report, const std::string& workspace) {
  std::vector<std::string> errors;
  std::size_t count = 0;
  for (const CiCase& test : report.cases) {
    // One fault often fails several gates, and GitHub has room for few annotations.
    std::set<std::string> places;
    for (const Finding& finding : test.findings) {
      if (places.insert(to_string(finding.place)).second && count++ < max_annotations) {
        errors.push_back(annotation(test, finding, workspace));
      }
    }
  }
  if (count > max_annotations) {
    errors.back() = fmt::format("::error::and {} more, which the log and the reports have\n",
                                count - max_annotations + 1);
  }
  std::string text;
  for (const std::string& error : errors) {
    text += error;
  }
  for (const std::string& line : warning_lines(report, max_warnings)) {
    text += "::warning::" + coded(line, "%\n", "%{0:02X}") + "\n";
  }
  return text;
}

}  // namespace invar2d::harness
