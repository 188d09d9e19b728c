#include <cmath>
#include <nlohmann/json.hpp>

#include "checks/quantities.hpp"
#include "checks/run_report.hpp"

namespace invar2d::harness {
namespace {

Json plain_json(const Vec2& vector) { return Json::array({vector.x(), vector.y()}); }

template <typename Number>
Json plain_json(Number number) {
  return number;
}

Json amounts_json(const Amounts& amounts) {
  return {{"mass", amounts.mass},
          {"momentum", plain_json(amounts.momentum)},
          {"angular_momentum", amounts.angular_momentum},
          {"energy", amounts.energy}};
}

Json totals_json(const Totals& totals) {
  Json json = amounts_json(totals);
  json["kinetic"] = totals.kinetic;
  json["potential"] = totals.potential;
  return json;
}

void add_errors(Json& json, const RelativeErrors& errors) {
  for (const auto& quantity : error_members) {
    json[std::string(quantity.name)] = errors.*quantity.member;
  }
}

void add_ledger(Json& json, const Ledger& ledger) {
  json["totals"] = {{"start", totals_json(ledger.start)}, {"end", totals_json(ledger.end)}};
  for (std::size_t k = 0; k < account_names.size(); ++k) {
    json["ledger"][std::string(account_names[k])] = amounts_json(ledger.accounts[k]);
  }
  for (const auto& errors : ledger_errors) {
    add_errors(json[std::string(errors.name)], ledger.*errors.member);
  }
  json["numerical"] = ledger.numerical;
  json["split"]["count"] = ledger.split.count;
  add_errors(json["split"], ledger.split);
  json["split"]["spin_momentum"] = ledger.split.spin_momentum;
}

Json cast_json(const CastResult& cast) {
  return {{"hit", cast.hit},
          {"body", cast.hit ? Json(cast.body) : Json()},
          {"fraction", cast.fraction},
          {"point", plain_json(cast.point)},
          {"normal", plain_json(cast.normal)}};
}

Json check_number(const CheckResult& check, double number) {
  return check.is_flag && !std::isnan(number) ? Json(number != 0) : Json(number);
}

}  // namespace

Json check_json(const CheckResult& check) {
  Json json{{"metric", check.metric},
            {"value", check.text ? Json(*check.text) : check_number(check, check.value)}};
  if (check.expected_text) {
    json["equals"] = *check.expected_text;
  } else if (check.min && check.min == check.max) {
    json["equals"] = check_number(check, *check.min);
  } else {
    if (check.min) {
      json["min"] = *check.min;
    }
    if (check.max) {
      json["max"] = *check.max;
    }
  }
  json["passed"] = check.passed;
  if (check.must_fail) {
    json["must_fail"] = true;
  }
  if (!check.passed) {
    json["step"] = check.step;
    json["bodies"] = check.bodies;
    json["first_value"] = check.text ? Json(*check.text) : check_number(check, check.first_value());
    json["worst_step"] = check.worst_step();
    json["worst_bodies"] = check.worst_bodies();
    if (!check.note.empty()) {
      json["note"] = check.note;
    }
  }
  if (!check.reproduce.empty()) {
    json["reproduce"] = check.reproduce;
  }
  return json;
}

Json report_json(const RunReport& report) {
  Json json{{"scenario", report.scenario},    {"seed", report.seed},
            {"steps", report.steps},          {"dt", report.dt},
            {"passed", report.passed},        {"finite", report.ledger.finite},
            {"hash", hash_text(report.hash)}, {"broadphase", broad_phase_name(report.broad_phase)},
            {"bodies", report.bodies},        {"asleep", report.asleep}};
  add_ledger(json, report.ledger);
  json["laws"] = nullptr;
  for (std::size_t k = 0; report.has_laws && k < law_names.size(); ++k) {
    json["laws"][std::string(law_names[k])] = report.ledger.laws.values[k];
  }
  for (const auto& counter : counter_members) {
    json["counters"][std::string(counter.name)] = report.counters.*counter.member;
  }
  json["deepest_overlap"] = report.deepest_overlap;
  json["casts"] = Json::object();
  for (const CastResult& cast : report.casts) {
    json["casts"][cast.name] = cast_json(cast);
  }
  json["tilemap"]["solid_tiles"] = report.solid_tiles;
  json["game"] = Json::object();
  for (const GameValue& value : report.game) {
    json["game"][value.name] =
        std::visit([](const auto& plain) { return plain_json(plain); }, value.value);
  }
  json["checks"] = Json::array();
  for (const CheckResult& check : report.checks) {
    json["checks"].push_back(check_json(check));
  }
  json["warnings"] = warning_texts(report);
  json["timing"] = {{"seconds", report.seconds}, {"ns_per_body_step", report.ns_per_body_step}};
  return json;
}

}  // namespace invar2d::harness
