#include "report/text/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/quantities.hpp"

namespace invar2d::harness {
namespace {

// What does not fit one screen is counted; --json has it all.
constexpr std::size_t most_listed = 4;

std::string amounts_row(std::string_view label, const Amounts& amounts) {
  // Adding 0 turns −0 into 0.
  return fmt::format("{:<14}{:>13.6g}{:>13.6g}{:>13.6g}{:>13.6g}{:>13.6g}\n", label,
                     amounts.mass + 0.0, amounts.momentum.x() + 0.0, amounts.momentum.y() + 0.0,
                     amounts.angular_momentum + 0.0, amounts.energy + 0.0);
}

std::string errors_row(std::string_view label, const RelativeErrors& errors) {
  return fmt::format("{:<14}{:>13.2g}{:>26.2g}{:>13.2g}{:>13.2g}\n", label, errors.mass,
                     errors.momentum, errors.angular_momentum, errors.energy);
}

std::string ledger_table(const Ledger& ledger, bool colour) {
  std::string text = painted(fmt::format("{:>27}{:>13}{:>13}{:>13}{:>13}", "mass", "momentum.x",
                                         "momentum.y", "angular", "energy"),
                             Tone::faint, colour);
  text += "\n" + amounts_row("start", ledger.start);
  for (std::size_t k = 0; k < account_names.size(); ++k) {
    const Amounts& booked = ledger.accounts[k];
    if (booked.mass != 0 || booked.momentum.x() != 0 || booked.momentum.y() != 0 ||
        booked.angular_momentum != 0 || booked.energy != 0) {
      text += amounts_row(fmt::format("+ {}", account_names[k]), booked);
    }
  }
  text += amounts_row("= end", ledger.end);
  text += errors_row("residual", ledger.residual) + errors_row("drift", ledger.drift);
  if (ledger.split.count > 0) {
    text += errors_row(fmt::format("split ({})", ledger.split.count), ledger.split);
  }
  return text;
}

std::string short_text(bool flag) { return flag ? "true" : "false"; }
std::string short_text(std::int64_t number) { return std::to_string(number); }
std::string short_text(double number) { return fmt::format("{:.6g}", number); }
std::string short_text(const Vec2& vector) {
  return fmt::format("({:.6g}, {:.6g})", vector.x(), vector.y());
}

/// "label  a, b, c", broken into lines that fit the table.
std::string listing(std::string_view label, const std::vector<std::string>& items) {
  constexpr std::size_t width = 79;
  std::string text;
  std::string line = fmt::format("{:<5}", label);
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (k > 0 && line.size() + items[k].size() + 2 > width) {
      text += line + "\n";
      line = "     ";
    }
    line += " " + printable(items[k]) + (k + 1 < items.size() ? "," : "");
  }
  return items.empty() ? "" : text + line + "\n";
}

std::string outcome_lines(const RunReport& report) {
  std::vector<std::string> game;
  for (const GameValue& value : report.game) {
    game.push_back(value.name + " " +
                   std::visit([](const auto& plain) { return short_text(plain); }, value.value));
  }
  std::vector<std::string> casts;
  for (const CastResult& cast : report.casts) {
    if (casts.size() == most_listed) {
      casts.push_back(fmt::format("and {} more", report.casts.size() - most_listed));
      break;
    }
    casts.push_back(cast.hit
                        ? fmt::format("{} hit {} at {:.6g}", cast.name, cast.body, cast.fraction)
                        : cast.name + " missed");
  }
  std::vector<std::string> laws;
  for (std::size_t k = 0; report.has_laws && k < law_names.size(); ++k) {
    laws.push_back(fmt::format("{} {:.2g}", law_names[k], report.ledger.laws.values[k]));
  }
  const Counters& counters = report.counters;
  return listing("laws", laws) + listing("game", game) + listing("casts", casts) +
         listing("work", {fmt::format("{} impacts", counters.impacts),
                          fmt::format("{} pair checks ({})", counters.pair_checks,
                                      broad_phase_name(report.broad_phase)),
                          fmt::format("{:.2g} s", report.seconds),
                          fmt::format("{:.0f} ns per body-step", report.ns_per_body_step)});
}

/// The failures that `must_fail` asks for, then the scenario's own checks that held.
std::string passed_lines(const RunReport& report, bool colour) {
  std::vector<CheckResult> shown;
  std::copy_if(report.checks.begin(), report.checks.end(), std::back_inserter(shown),
               [](const CheckResult& check) { return check.must_fail && !check.passed; });
  std::copy_if(report.checks.begin(), report.checks.end(), std::back_inserter(shown),
               [](const CheckResult& check) {
                 return check.passed && !check.is_default && !check.must_fail;
               });
  shown.resize(std::min(shown.size(), most_listed));
  std::string text;
  for (const CheckResult& check : shown) {
    text += painted("ok", Tone::good, colour) + "    " +
            (check.passed ? "" : "fails as it must: ") + printable(describe(check)) + "\n";
    if (!check.note.empty()) {
      text += "      " + printable(check.note) + "\n";
    }
  }
  return text;
}

std::string failed_lines(const RunReport& report, bool colour) {
  std::vector<CheckResult> shown = offending_checks(report);
  std::vector<std::string> rest;
  for (std::size_t k = most_listed; k < shown.size() && rest.size() < 3 * most_listed; ++k) {
    rest.push_back(shown[k].metric);
  }
  shown.resize(std::min(shown.size(), most_listed));
  return failures_text(shown, colour) + listing("also", rest);
}

std::string verdict_lines(const RunReport& report, bool colour) {
  const std::string count =
      report.passed
          ? fmt::format("{} checks", report.checks.size())
          : fmt::format("{} of {} checks", offending_checks(report).size(), report.checks.size());
  return warnings_text(report, colour) +
         (report.passed ? painted("PASS", Tone::good, colour) + "  "
                        : painted("FAILED", Tone::bad, colour) + " ") +
         fmt::format("{}, numerical {:.2g}{}\n", count, report.ledger.numerical,
                     report.has_laws ? "" : ", laws off");
}

}  // namespace

std::string painted(std::string_view text, Tone tone, bool colour) {
  constexpr std::array<std::string_view, 5> codes{"1;32", "1;31", "1;33", "1", "2"};
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text)
                : std::string(text);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char character : text) {
    const auto code = static_cast<unsigned char>(character);
    if (code < 0x20 || code == 0x7f) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += character;
    }
  }
  return shown;
}

std::string failure_text(const CheckResult& check, bool colour, std::string_view indent) {
  std::string text = fmt::format("{}{}  {}\n", indent, painted("FAIL", Tone::bad, colour),
                                 printable(describe(check)));
  for (const std::string& line : {check.note, check.reproduce}) {
    if (!line.empty()) {
      text += fmt::format("{}      {}\n", indent, printable(line));
    }
  }
  return text;
}

std::string failures_text(std::span<const CheckResult> checks, bool colour,
                          std::string_view indent) {
  std::string text;
  for (std::size_t k = 0; k < checks.size(); ++k) {
    CheckResult check = checks[k];
    if (k + 1 < checks.size() && checks[k + 1].reproduce == check.reproduce) {
      check.reproduce.clear();
    }
    text += failure_text(check, colour, indent);
  }
  return text;
}

std::string warning_line(std::string_view text, bool colour) {
  return fmt::format("{}: {}\n", painted("warning", Tone::caution, colour), printable(text));
}

std::string warnings_text(const RunReport& report, bool colour, std::string_view indent) {
  std::string text;
  for (const Warning& warning : report.warnings) {
    if (!warning.of_input) {
      text += std::string(indent) + warning_line(warning.text, colour);
    }
  }
  return text;
}

std::string report_text(const RunReport& report, bool colour) {
  return fmt::format("{}: seed {}, {} steps ({:.6g} s), {} {}{}, hash {}\n\n",
                     painted(printable(report.scenario), Tone::strong, colour), report.seed,
                     report.steps, static_cast<double>(report.steps) * report.dt, report.bodies,
                     report.bodies == 1 ? "body" : "bodies",
                     report.asleep > 0 ? fmt::format(" ({} asleep)", report.asleep) : "",
                     hash_text(report.hash)) +
         ledger_table(report.ledger, colour) + "\n" + outcome_lines(report) +
         (report.passed ? passed_lines(report, colour) : failed_lines(report, colour)) +
         verdict_lines(report, colour);
}

}  // namespace invar2d::harness
