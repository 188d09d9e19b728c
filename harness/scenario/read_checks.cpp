#include <algorithm>
#include <array>

#include "io/numbers.hpp"
#include "io/text.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

void read_equals(const Value& value, Check& check) {
  // A hash or a name may look like a number.
  constexpr std::array<std::string_view, 4> texts{"hash", "scenario", "body", "name"};
  const std::string field = lower_case(check.metric.substr(check.metric.rfind('.') + 1));
  const bool is_text = std::find(texts.begin(), texts.end(), field) != texts.end();
  const std::string word = value.kind() == Value::Kind::text ? value.text() : "";
  if (value.kind() == Value::Kind::list) {
    value.fail("must be one number; end the metric in .x, .y or .length to pick from a vector");
  }
  if (!is_text && (value.kind() == Value::Kind::boolean || same_ignoring_case(word, "true") ||
                   same_ignoring_case(word, "false"))) {
    check.equals = value.boolean() ? 1 : 0;
  } else if (is_text || (value.kind() == Value::Kind::text && !parse_number(word, true))) {
    check.equals_text = value.text();
  } else {
    check.equals = value.number();
  }
}

Check read_check(const ObjectFields& fields) {
  Check check{std::string(trimmed(fields.text("metric"))), fields.number("min"),
              fields.number("max")};
  check.source = fields.source();
  if (fields["equals"]) {
    read_equals(fields["equals"], check);
    check.within = fields.number("within").value_or(0);
  } else {
    fields.refuse({"within"}, "goes only with \"equals\"");
    if (!check.min && !check.max) {
      check.source.fail("needs \"min\", \"max\" or \"equals\"");
    }
  }
  if (check.min && check.max && *check.min > *check.max) {
    fields["min"].fail("is above \"max\", so nothing could pass");
  }
  const std::string when = fields.word("when");
  if (when == "always" || when == "ever") {
    check.when = when == "always" ? Check::When::always : Check::When::ever;
  } else if (!when.empty() && when != "end") {
    check.when = Check::When::step;
    check.step = fields["when"].whole();
  }
  return check;
}

}  // namespace

void read_checks(const ObjectFields& top, Scenario& scenario) {
  for (const Value item : top.items("checks")) {
    scenario.checks.push_back(read_check(ObjectFields(item)));
  }
  for (const Value item : top.items("must_fail")) {
    scenario.must_fail.push_back({std::string(trimmed(item.text())), item});
  }
}

}  // namespace invar2d::harness
