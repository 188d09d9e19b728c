#include "sweep/sweep_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <system_error>

#include "checks/quantities.hpp"
#include "io/document.hpp"
#include "io/json_syntax.hpp"
#include "io/text.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

constexpr std::string_view sweep_format = "invar2d sweep";

std::string header_line(const SweepPlan& plan) {
  Json axes = Json::array();
  for (const Axis& axis : plan.axes) {
    axes.push_back({{"path", axis.path}, {"values", axis.values}});
  }
  Json header{{"format", sweep_format},
              {"version", sweep_file_version},
              {"scenario", plan.scenario},
              {"file", plan.file},
              {"fingerprint", plan.fingerprint},
              {"physics_revision", plan.physics_revision},
              {"laws", law_mode_name(plan.laws)},
              {"seeds", {plan.seeds.first, plan.seeds.last}},
              {"axes", axes},
              {"shard", {plan.shard.index, plan.shard.count}}};
  if (!plan.warnings.empty()) {
    header["warnings"] = plan.warnings;
  }
  if (!plan.command.empty()) {
    header["command"] = plan.command;
  }
  return dump(header) + "\n";
}

std::string run_line(const SweepPlan& plan, const RunRecord& record) {
  Json line{{"run", record.run}};
  add_run_json(plan, record.run, line);
  line["passed"] = record.offences.empty();
  line["hash"] = hash_text(record.hash);
  Json& checks = line["checks"] = Json::object();
  for (const Reading& reading : record.readings) {
    Json& check = checks[reading.metric] = {{"value", value_json(reading)}};
    if (reading.min) {
      check["min"] = *reading.min;
    }
    if (reading.max) {
      check["max"] = *reading.max;
    }
    if (!reading.passed) {
      check["passed"] = false;
    }
  }
  for (const Offence& offence : record.offences) {
    line["failures"].push_back(offence_json(offence));
  }
  if (!record.warnings.empty()) {
    line["warnings"] = record.warnings;
  }
  return dump(line) + "\n";
}

std::vector<std::string> texts_in(const Value& list) {
  std::vector<std::string> texts;
  for (const Value item : list.items()) {
    texts.push_back(item.text());
  }
  return texts;
}

std::pair<std::uint64_t, std::uint64_t> two_wholes(const Value& list) {
  if (list.size() != 2) {
    list.fail("must be two whole numbers");
  }
  Value::Items items = list.items();
  const std::uint64_t first = (*items).whole();
  ++items;
  return {first, (*items).whole()};
}

SweepPlan read_plan(const Value& header) {
  SweepPlan plan{.scenario = header.at("scenario").text(),
                 .file = header.at("file").text(),
                 .fingerprint = header.at("fingerprint").text(),
                 .physics_revision = header.at("physics_revision").whole()};
  std::tie(plan.seeds.first, plan.seeds.last) = two_wholes(header.at("seeds"));
  const auto [index, count] = two_wholes(header.at("shard"));
  plan.shard = parse_shard(to_string(Shard{index, count}));
  for (const Value axis : header.at("axes").items()) {
    plan.axes.push_back({axis.at("path").text(), texts_in(axis.at("values"))});
  }
  // A file without the key is older than the laws.
  if (const Value laws = header.find("laws")) {
    const std::vector<std::string> modes(law_mode_names.begin(), law_mode_names.end());
    plan.laws = static_cast<LawMode>(laws.choice(modes));
  }
  if (const Value warnings = header.find("warnings")) {
    plan.warnings = texts_in(warnings);
  }
  if (const Value command = header.find("command")) {
    plan.command = command.text();
  }
  validate(plan);
  return plan;
}

Reading read_reading(const Member& check) {
  Reading reading{check.key, std::numeric_limits<double>::quiet_NaN()};
  if (const Value value = check.value.find("value")) {
    reading.is_flag = value.kind() == Value::Kind::boolean;
    reading.value = reading.is_flag ? static_cast<double>(value.boolean()) : value.number();
  }
  if (const Value min = check.value.find("min")) {
    reading.min = min.number();
  }
  if (const Value max = check.value.find("max")) {
    reading.max = max.number();
  }
  const Value passed = check.value.find("passed");
  reading.passed = !passed || passed.boolean();
  return reading;
}

Offence read_offence(const Value& failure) {
  const Value note = failure.find("note");
  const Value line = failure.find("line");
  Offence offence{failure.at("metric").text(),    failure.at("step").whole(),
                  texts_in(failure.at("bodies")), failure.at("message").text(),
                  note ? note.text() : "",        failure.at("reproduce").text(),
                  line ? line.whole() : 0};
  if (const Value worst_step = failure.find("worst_step")) {
    const Value first = failure.find("first_value");
    offence.worsening = {first ? first.number() : std::numeric_limits<double>::quiet_NaN(),
                         worst_step.whole(), texts_in(failure.at("worst_bodies"))};
  }
  return offence;
}

RunRecord read_record(const Value& line, const SweepPlan& plan) {
  if (line.find("format")) {
    throw InputError("another sweep file begins here; give merge each file by itself");
  }
  RunRecord record{line.at("run").whole()};
  const std::string hash = line.at("hash").text();
  std::from_chars(hash.data(), hash.data() + hash.size(), record.hash, 16);
  for (const Member& check : line.at("checks").members()) {
    record.readings.push_back(read_reading(check));
  }
  if (const Value failures = line.find("failures")) {
    for (const Value failure : failures.items()) {
      record.offences.push_back(read_offence(failure));
    }
  }
  if (const Value warnings = line.find("warnings")) {
    record.warnings = texts_in(warnings);
  }
  if (hash != hash_text(record.hash) || line.at("seed").whole() != plan.seed_of(record.run) ||
      line.at("passed").boolean() != record.offences.empty()) {
    throw InputError("its hash, seed or verdict does not fit the rest");
  }
  return record;
}

}  // namespace

SweepReader::SweepReader(const std::string& path) : path_(path), lines_(path) {
  std::string_view line;
  const bool has_line = lines_.next(line);
  if (!has_line || line.find(sweep_format) == std::string_view::npos) {
    throw InputError({path},
                     has_line ? "this is no file that sweep --out wrote" : "the file is empty");
  }
  std::uint64_t version = 0;
  try {
    const Document header(std::string(line), path);
    version = header.root().at("version").whole();
    if (version <= sweep_file_version) {
      plan_ = read_plan(header.root());
      return;
    }
  } catch (const InputError& error) {
    throw InputError({path, 1}, "this line is damaged: " + error.cause());
  }
  throw InputError({path}, fmt::format("this sweep file has version {}, and needs a newer invar2d; "
                                       "this one reads up to version {}",
                                       version, sweep_file_version));
}

std::optional<RunRecord> SweepReader::next() {
  std::string_view line;
  do {
    if (!lines_.next(line)) {
      return std::nullopt;
    }
  } while (trimmed(line).empty());
  if (!lines_.line_ended() && find_syntax_fault(std::string(line))) {
    return std::nullopt;
  }
  const Place place{path_, lines_.line_number()};
  RunRecord record;
  try {
    record = read_record(Document(std::string(line), path_).root(), plan_);
  } catch (const InputError& error) {
    throw InputError(place, "this line is damaged: " + error.cause());
  }
  if (runs_read_ == plan_.shard_run_count()) {
    throw InputError(place, fmt::format("the file goes on after its {} runs", runs_read_));
  }
  if (record.run != plan_.shard_run(runs_read_)) {
    throw InputError(place, fmt::format("this is run {}, where run {} is due; lines were lost, "
                                        "repeated or sorted",
                                        record.run, plan_.shard_run(runs_read_)));
  }
  ++runs_read_;
  return record;
}

SweepWriter::SweepWriter(std::string path, SweepPlan plan)
    : path_(std::move(path)), plan_(std::move(plan)) {
  file_.emplace(path_, OutputFile::Mode::append);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(as_path(path_), ignored)) {
    return;
  }
  const LockedFile::Outcome outcome = lock_.open(path_);
  if (outcome == LockedFile::Outcome::failed) {
    fail_to_write(path_);
  }
  // Where there are no locks, the header still keeps other shards out.
  if (outcome == LockedFile::Outcome::busy) {
    throw InputError({path_},
                     "another sweep is writing this file; put {shard} in the name to give each "
                     "shard its own");
  }
}

std::string SweepWriter::read_part(std::uint64_t start, std::size_t count) const {
  std::optional<std::string> bytes = lock_.read(start, count);
  if (!bytes) {
    fail_to_write(path_);
  }
  return std::move(*bytes);
}

std::uint64_t SweepWriter::size_of_whole_lines() const {
  constexpr std::uint64_t block_bytes = 4096;
  for (std::uint64_t end = lock_.size(); end > 0;) {
    const std::uint64_t start = end - std::min(end, block_bytes);
    if (const std::size_t at = read_part(start, end - start).rfind('\n'); at != std::string::npos) {
      return start + at + 1;
    }
    end = start;
  }
  return 0;
}

/// Whether the file holds no more than a part of this sweep's first line.
bool SweepWriter::is_unbegun() const {
  const std::string header = header_line(plan_);
  const std::string start = lock_.is_open() ? read_part(0, header.size()) : "";
  if (start.find('\0') != std::string::npos) {
    throw InputError({path_}, "this is no UTF-8 text, so a sweep cannot add to it");
  }
  return start.size() < header.size() && header.starts_with(start);
}

void SweepWriter::read_earlier_runs(const std::function<void(const RunRecord&)>& take) const {
  if (is_unbegun()) {
    return;
  }
  SweepReader reader(path_);
  if (const std::string cause = difference(reader.plan(), plan_); !cause.empty()) {
    throw InputError({path_}, fmt::format("this file is of another sweep: {}; remove it, or "
                                          "choose another --out",
                                          cause));
  }
  if (reader.plan().shard != plan_.shard) {
    throw InputError({path_}, fmt::format("this file is of shard {}, not {}; put {{shard}} in the "
                                          "name to give each shard its own",
                                          to_string(reader.plan().shard), to_string(plan_.shard)));
  }
  while (const std::optional<RunRecord> record = reader.next()) {
    // `begin` drops a line without its end, so that run is done again.
    if (reader.line_ended()) {
      take(*record);
    }
  }
}

void SweepWriter::begin() {
  const std::uint64_t size = lock_.is_open() ? size_of_whole_lines() : 0;
  if (lock_.is_open() && !lock_.truncate(size)) {
    fail_to_write(path_);
  }
  if (size == 0) {
    file_->write(header_line(plan_));
    file_->flush();
  }
}

void SweepWriter::append(const RunRecord& record) {
  file_->write(run_line(plan_, record));
  file_->flush();
}

void SweepWriter::commit() { file_->commit(); }

}  // namespace invar2d::harness
