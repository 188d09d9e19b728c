#include "profile/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "checks/quantities.hpp"
#include "io/document.hpp"
#include "io/text_file.hpp"

namespace invar2d::harness {
namespace {

Json number_or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

/// Flat, since its keys are the columns of the CSV file too.
Json row_json(const ProfileRow& row) {
  Json json{{"broadphase", profiled_name(row.broad_phase)},
            {"bodies", row.bodies},
            {"pair_checks_per_step", row.pair_checks_per_step},
            {"narrow_checks_per_step", row.narrow_checks_per_step},
            {"contacts_per_step", row.contacts_per_step},
            {"ns_per_body_step", row.ns_per_body_step}};
  for (std::size_t k = 0; k < stage_names.size(); ++k) {
    json[fmt::format("{}_ns", stage_names[k])] = row.stage_ns_per_body_step[k];
  }
  json["bytes_per_body"] =
      row.bytes > 0 ? Json(row.bytes / static_cast<double>(row.bodies)) : Json();
  json["chosen"] = broad_phase_name(row.chosen);
  json["hash"] = hash_text(row.hash);
  json["solver_rows_per_step"] = row.solver_rows_per_step;
  json["body_substeps_per_step"] = row.body_substeps_per_step;
  if (!row.broad_phase) {
    json["chosen"] = json["hash"] = nullptr;
  }
  for (Json& field : json) {
    field = field.is_number_float() && std::isnan(field.get<double>()) ? Json() : field;
  }
  return json;
}

Json fit_json(const ProfileFit& fit) {
  Json json;
  for (std::size_t k = 0; k < growing_measures.size(); ++k) {
    json[std::string(growing_measures[k].name)] = number_or_null(fit.exponents[k]);
  }
  for (std::size_t k = 0; k < stage_names.size(); ++k) {
    json[fmt::format("{}_time", stage_names[k])] = number_or_null(fit.stage_exponents[k]);
  }
  return json;
}

Json case_json(const ProfileCase& subject) {
  Json json{{"broadphase", profiled_name(subject.broad_phase)}};
  if (subject.bodies != 0) {
    json["bodies"] = subject.bodies;
  }
  return json;
}

ProfileRow read_baseline_row(const Value& value) {
  std::vector<ProfiledPhase> phases(profiled_broad_phases.begin(), profiled_broad_phases.end());
  phases.emplace_back();
  std::vector<std::string> names(phases.size());
  std::ranges::transform(phases, names.begin(), profiled_name);
  ProfileRow row{.broad_phase = phases.at(value.at("broadphase").choice(names)),
                 .bodies = value.at("bodies").whole()};
  for (const GrowingMeasure& measure : growing_measures) {
    if (!measure.exact) {
      continue;
    }
    const std::string key = fmt::format("{}_per_step", measure.name);
    const bool required = measure.value == &ProfileRow::pair_checks_per_step;
    const Value count = required ? value.at(key) : value.find(key);
    row.*measure.value = count ? count.number() : not_measured;
    if (row.*measure.value < 0) {
      count.fail("must not be negative");
    }
    // Dividing by −0 would turn growth into a fall.
    row.*measure.value += 0.0;
  }
  return row;
}

}  // namespace

Json profile_json(const Profile& profile) {
  Json json{{"version", profile_version},
            {"scenario", profile.scenario},
            {"seed", profile.seed},
            {"steps", profile.steps},
            {"laws", law_mode_name(profile.laws)},
            {"passed", profile.passed()},
            {"rows", Json::array()},
            {"skipped", Json::array()},
            {"fits", Json::object()},
            {"crossovers", Json::array()},
            {"checks", Json::array()}};
  if (profile.is_logged()) {
    json["seed"] = json["laws"] = nullptr;
  }
  for (const ProfileRow& row : profile.rows) {
    json["rows"].push_back(row_json(row));
  }
  for (const ProfileCase& subject : profile.skipped) {
    json["skipped"].push_back(case_json(subject));
  }
  for (const ProfileFit& fit : profile.fits) {
    json["fits"][profiled_name(fit.broad_phase)] = fit_json(fit);
  }
  for (const Crossover& crossover : profile.crossovers) {
    json["crossovers"].push_back({{"faster", broad_phase_name(crossover.faster)},
                                  {"slower", broad_phase_name(crossover.slower)},
                                  {"bodies", crossover.bodies}});
  }
  for (const ProfileCheck& check : profile.checks) {
    Json entry{{"metric", check.metric}};
    entry.update(case_json(check.subject));
    entry.update(Json{{"value", check.value}, {"max", check.limit}, {"passed", check.passed()}});
    if (check.counts) {
      entry.update(Json{{"count", check.counts->front()}, {"baseline", check.counts->back()}});
    }
    json["checks"].push_back(entry);
  }
  return json;
}

std::string profile_csv(const Profile& profile) {
  std::string text;
  const Json header = row_json({});
  for (const auto& column : header.items()) {
    text += column.key() + ',';
  }
  text.back() = '\n';
  for (const ProfileRow& row : profile.rows) {
    for (const Json& field : row_json(row)) {
      if (!field.is_null()) {
        text += field.is_string() ? field.get<std::string>() : dump(field);
      }
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

Profile read_baseline(const std::string& path) {
  const Document document(read_text(path), path);
  const Value root = document.root();
  if (root.kind() != Value::Kind::object || !root.find("rows")) {
    throw InputError({path}, "this is no baseline; `profile --json` prints one");
  }
  if (const Value version = root.find("version"); version && version.whole() > profile_version) {
    version.fail(fmt::format("is newer than this program, which reads {}", profile_version));
  }
  Profile baseline;
  if (root.find("scenario") && root.find("seed") && root.find("steps")) {
    baseline = {root.at("scenario").text(), root.at("seed").whole(), root.at("steps").whole()};
  }
  for (const Value item : root.at("rows").items()) {
    const ProfileRow row = read_baseline_row(item);
    const ProfileCase subject{row.broad_phase, row.bodies};
    if (baseline.find(subject) != nullptr) {
      item.fail(fmt::format("is a second row of {}", describe(subject)));
    }
    if (!baseline.rows.empty() && baseline.is_logged() == row.broad_phase.has_value()) {
      item.fail("mixes logged counts with those of a scenario");
    }
    baseline.rows.push_back(row);
  }
  if (baseline.rows.empty()) {
    root.at("rows").fail("is empty, so there is nothing to compare with");
  }
  return baseline;
}

}  // namespace invar2d::harness
