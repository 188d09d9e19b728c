#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "profile/formats.hpp"
#include "profile/gates.hpp"
#include "profile/logged_counts.hpp"
#include "report/html/summary_pages.hpp"
#include "report/plot/plot.hpp"
#include "report/text/profile_text.hpp"

namespace invar2d::harness {
namespace {

std::vector<std::uint64_t> read_profile_sizes(const Arguments& arguments) {
  std::vector<std::uint64_t> sizes;
  for (const std::string& part : split_at(arguments.text("--bodies").value_or(""), ',')) {
    const std::optional<std::uint64_t> size = parse_whole(part);
    if (!size || *size < 1 || *size > max_bodies) {
      throw InputError(fmt::format("--bodies takes sizes from 1 to {}, as in 250,1000,4000, not {}",
                                   max_bodies, in_quotes(part)));
    }
    sizes.push_back(*size);
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

/// Without the flag: those of the baseline; or `auto` under a gate, which `brute` would always
/// fail; or else all.
std::vector<BroadPhase> read_profile_phases(const Arguments& arguments,
                                            const std::optional<Profile>& baseline) {
  std::vector<BroadPhase> phases;
  const auto add = [&](BroadPhase phase) {
    if (std::find(phases.begin(), phases.end(), phase) == phases.end()) {
      phases.push_back(phase);
    }
  };
  if (const std::optional<std::string> list = arguments.text("--broadphase")) {
    for (const std::string& name : split_at(*list, ',')) {
      add(read_broad_phase("--broadphase", trimmed(name)));
    }
  } else if (baseline) {
    for (const ProfileRow& row : baseline->rows) {
      add(*row.broad_phase);
    }
  } else if (arguments.has("--max-exponent")) {
    add(BroadPhase::automatic);
  } else {
    phases.assign(profiled_broad_phases.begin(), profiled_broad_phases.end());
  }
  return phases;
}

// These two groups say what to run, and so mean nothing for a table.

Flags profiled_case_flags() {
  return {
      {"--bodies", "N,N,...", Flag::Kind::text,
       "the sizes to scale the populations to; without it, the scenario as it is"},
      {"--broadphase", "A,B,...", Flag::Kind::text,
       "some of brute, grid, sweep, tree and auto; all by default, or auto under --max-exponent"}};
}

Flags profiled_run_flags() {
  Flags engine = engine_flags();
  std::erase_if(engine, [](const Flag& flag) {
    return flag.name == "--broadphase" || flag.name == "--laws";
  });
  return joined({seed_flags(), scenario_flags(), engine,
                 law_flags("off unless given, so that the times are the engine's alone")});
}

/// What the flags ask for, checked before any work is done.
struct ProfileRequest {
  std::optional<double> max_exponent;
  std::optional<Profile> baseline;
  std::string baseline_file;
  double max_growth = 0;
  std::optional<Profile> logged;
  // Unless it is logged:
  RunSpec spec;
  ProfilePlan plan;
};

void request_table(const Arguments& arguments, ProfileRequest& request) {
  if (!arguments.operands.empty()) {
    throw InputError(fmt::format("profile takes a scenario or --from, not both; leave out {}",
                                 in_quotes(arguments.operands[0])));
  }
  for (const Flag& flag : joined({profiled_case_flags(), profiled_run_flags()})) {
    if (arguments.has(flag.name)) {
      throw InputError(fmt::format(
          "{} is for a scenario; --from takes the counts of a table, and runs nothing", flag.name));
    }
  }
  request.logged = read_logged_counts(*arguments.text("--from"));
  if (request.max_exponent) {
    require_exponents(*request.logged);
  }
  if (request.baseline) {
    require_shared_case(*request.logged, *request.baseline, request.baseline_file);
  }
}

void request_runs(const Invocation& invocation, ProfileRequest& request) {
  const Arguments& arguments = invocation.arguments;
  const bool is_scaled = arguments.has("--bodies");
  if (!is_scaled && arguments.operands.empty()) {
    throw InputError(
        "profile needs a scenario, --bodies N,N,..., or --from FILE for another engine's counts");
  }
  Invocation one_run = invocation;
  one_run.arguments.values.erase("--broadphase");
  one_run.arguments.values.try_emplace("--laws", std::vector<std::string>{"off"});
  request.spec = read_run_spec(one_run, arguments.operands.empty() ? "gas" : arguments.operands[0]);
  request.plan = {
      is_scaled ? read_profile_sizes(arguments) : std::vector{count_bodies(request.spec)},
      read_profile_phases(arguments, request.baseline), request.spec.scenario.steps, is_scaled};
  if (request.plan.sizes[0] == 0) {
    throw InputError({arguments.operands[0]},
                     "it starts without a body, so it has no size to profile");
  }
  if (request.plan.steps == 0) {
    throw InputError("a profile needs one step at least; raise --steps");
  }
  if (request.max_exponent) {
    require_exponents(request.plan);
  }
  if (request.baseline) {
    require_shared_case(request.plan, *request.baseline, request.baseline_file);
  }
}

ProfileRequest read_profile_request(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  ProfileRequest request{.max_exponent = arguments.number("--max-exponent", 0),
                         .baseline_file = arguments.text("--baseline").value_or(""),
                         .max_growth = arguments.number("--max-growth", 0).value_or(1.05)};
  if (!request.baseline_file.empty()) {
    request.baseline = read_baseline(request.baseline_file);
    require_same_source(arguments.has("--from"), *request.baseline, request.baseline_file);
  } else if (arguments.has("--max-growth")) {
    throw InputError("--max-growth needs a --baseline to compare with");
  }
  if (arguments.has("--from")) {
    request_table(arguments, request);
  } else {
    request_runs(invocation, request);
  }
  return request;
}

Profile run_profile_request(const ProfileRequest& request) {
  Progress progress("profile", planned_body_steps(request.plan));
  const auto show = [&](std::uint64_t done) { progress.update(done); };
  Profile profile =
      request.logged ? *request.logged : run_profile(request.spec, request.plan, show);
  if (request.max_exponent) {
    check_exponents(profile, *request.max_exponent);
  }
  if (request.baseline) {
    check_baseline(profile, *request.baseline, request.max_growth);
  }
  return profile;
}

/// A file that a flag names, open from before the work, and what goes into it.
struct ProfileOutput {
  std::string_view flag;
  std::string (*content)(const Profile&);
  std::optional<OutputFile> file;
};

Exit report_profile(const Invocation& invocation) {
  const ProfileRequest request = read_profile_request(invocation);
  std::array outputs{ProfileOutput{"--csv", profile_csv}, ProfileOutput{"--svg", scaling_svg}};
  for (ProfileOutput& output : outputs) {
    if (const std::optional<std::string> path = invocation.arguments.text(output.flag)) {
      output.file.emplace(*path);
    }
  }
  CiOutputs ci(invocation.arguments);
  PageOutput html(invocation.arguments);

  Profile profile = run_profile_request(request);
  std::ranges::for_each(profile.warnings, warn);
  // The terminal has had these before the work.
  std::ranges::copy(request.spec.scenario.warnings, std::back_inserter(profile.warnings));
  if (invocation.console.json()) {
    for (const ProfileCase& subject : profile.skipped) {
      note(fmt::format("skipped {}: it would take minutes", describe(subject)));
    }
  }
  invocation.console.show(profile_json(profile),
                          profile_text(profile, invocation.console.colour()));
  for (ProfileOutput& output : outputs) {
    if (output.file) {
      output.file->write(output.content(profile));
      output.file->commit();
    }
  }
  ci.write(ci_report(profile, repeat_invocation(invocation)));
  html.write([&] { return profile_page(profile, repeat_invocation(invocation)); });
  return profile.passed() ? Exit::passed : Exit::failed;
}

}  // namespace

Command profile_command() {
  const Flags own{
      {"--from", "FILE", Flag::Kind::input_file,
       "run nothing, and take another engine's bodies and pair_checks from this table"},
      {"--max-exponent", "X", Flag::Kind::number,
       "fail if pair or narrow checks grow faster than bodies to this power"},
      {"--baseline", "FILE", Flag::Kind::input_file,
       "fail if a count has grown since this earlier --json result"},
      {"--max-growth", "X", Flag::Kind::number, "the factor that --baseline allows (1.05)"},
      {"--csv", "FILE", Flag::Kind::output_file, "write the rows as CSV"},
      {"--svg", "FILE", Flag::Kind::output_file, "write the plots as a picture"}};
  return {
      .name = "profile",
      .operands = "[SCENARIO]",
      .summary = "measure how work grows with the number of bodies",
      .example = "profile gas --bodies 250,1000,4000 --broadphase grid,tree --max-exponent 1.3",
      .flags = joined({profiled_case_flags(), own, profiled_run_flags(), ci_flags(), page_flags()}),
      .run = report_profile};
}

}  // namespace invar2d::harness
