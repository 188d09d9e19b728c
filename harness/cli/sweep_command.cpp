#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "io/text.hpp"
#include "platform/interrupt.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/summary_pages.hpp"
#include "report/text/sweep_text.hpp"
#include "report/text/terminal.hpp"
#include "session/threads.hpp"
#include "sweep/merge.hpp"
#include "sweep/sweep.hpp"

// `sweep` and `merge`, which end in the same summary.

namespace invar2d::harness {
namespace {

constexpr std::uint64_t max_sweep_threads = 4096;

Exit show_sweep(const Invocation& invocation, const SweepResult& result, CiOutputs& ci,
                PageOutput& html) {
  for (const InputError& problem : result.problems) {
    note(problem.what());
  }
  const bool has_summary = result.runs > 0 || result.problems.empty();
  invocation.console.show(sweep_json(result),
                          has_summary ? sweep_text(result, invocation.console.colour()) : "");
  ci.write(ci_report(result));
  html.write([&] { return sweep_page(result, invocation.command.name); });
  if (result.errors > 0 || !result.problems.empty()) {
    return Exit::bad_input;
  }
  return result.passed() ? Exit::passed : Exit::failed;
}

void read_shard(const Arguments& arguments, SweepPlan& plan) {
  const std::string text = arguments.text("--shard").value_or("0/1");
  const std::optional<Shard> found =
      same_ignoring_case(text, "auto")
          ? detect_shard([](const char* name) { return std::getenv(name); })
          : parse_shard(text);
  if (!found) {
    plan.warnings.emplace_back(
        "--shard auto found no job array, srun step, mpirun or parallel CI job, so this process "
        "runs the whole sweep");
    warn(plan.warnings.back());
  }
  plan.shard = found.value_or(Shard{});
}

SweepPlan read_sweep_plan(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  SweepPlan plan{.seeds = parse_seeds(*arguments.text("--seeds")),
                 .command = repeat_command(invocation, "run", arguments.operands[0])};
  if (const std::optional<std::uint64_t> steps = arguments.whole("--steps")) {
    plan.command += fmt::format(" --steps {}", *steps);
  }
  read_shard(arguments, plan);
  for (const std::string& text : arguments.texts("--vary")) {
    plan.axes.push_back(parse_axis(text));
    if (same_ignoring_case(plan.axes.back().path, "steps") && arguments.has("--steps")) {
      throw InputError({"--vary"}, "steps cannot be varied, as --steps sets them");
    }
  }
  validate(plan);
  return plan;
}

Invocation with_shard_names(Invocation invocation, const Shard& shard) {
  for (const Flag& flag : invocation.command.flags) {
    const auto given = invocation.arguments.values.find(flag.name);
    if (flag.kind == Flag::Kind::output_file && given != invocation.arguments.values.end()) {
      given->second.back() = with_shard(given->second.back(), shard);
    }
  }
  protect_inputs(invocation, invocation.arguments.texts("--input"));
  return invocation;
}

std::vector<RunSpec> read_variants(const Invocation& invocation, const SweepPlan& plan) {
  if (plan.variant_count() > 1) {
    refuse_pipes(invocation.arguments.operands);
    refuse_pipes(invocation.arguments.texts("--input"));
  }
  std::vector<RunSpec> variants;
  for (std::uint64_t variant = 0; variant < plan.variant_count(); ++variant) {
    Invocation one = invocation;
    one.arguments.values.erase("--threads");  // they go to the runs, one each
    one.arguments.values["--seed"] = {std::to_string(plan.seeds.first)};
    for (std::string& setting : plan.settings(variant)) {
      one.arguments.values["--set"].push_back(std::move(setting));
    }
    variants.push_back(read_run_spec(one, one.arguments.operands[0]));
  }
  return variants;
}

Exit sweep_seeds(const Invocation& typed) {
  const SweepPlan plan = read_sweep_plan(typed);
  const Invocation invocation = with_shard_names(typed, plan.shard);
  const Arguments& arguments = invocation.arguments;
  const std::vector<RunSpec> variants = read_variants(invocation, plan);
  CiOutputs ci(arguments);
  PageOutput html(arguments);

  const std::uint64_t threads = arguments.whole("--threads", 0, max_sweep_threads).value_or(0);
  SweepOptions options{threads == 0 ? available_threads() : threads,
                       arguments.text("--out").value_or("")};
  std::optional<Progress> bar;
  std::uint64_t done = 0;
  options.on_progress = [&](const SweepResult& result) {
    if (!bar && result.resumed > 0) {
      note(fmt::format("{} has {} of the {} runs already", printable(options.out), result.resumed,
                       plan.shard_run_count()));
    }
    if (!bar) {
      bar.emplace(result.plan.scenario, plan.shard_run_count() - result.resumed);
    }
    done = result.runs;
    bar->update(done - result.resumed);
  };
  try {
    const SweepResult result = sweep(plan, variants, options);
    bar.reset();
    return show_sweep(invocation, result, ci, html);
  } catch (const Interrupted&) {
    bar.reset();
    if (!options.out.empty() && done > 0) {
      note(fmt::format("{} has {} of the {} runs; the same command goes on from there",
                       printable(options.out), done, plan.shard_run_count()));
    }
    throw;
  }
}

Exit merge_shards(const Invocation& invocation) {
  CiOutputs ci(invocation.arguments);
  PageOutput html(invocation.arguments);
  const SweepResult result = merge_sweeps(invocation.arguments.operands);
  std::ranges::for_each(result.plan.warnings, warn);
  return show_sweep(invocation, result, ci, html);
}

}  // namespace

Command sweep_command() {
  const Flags own{
      {"--seeds", "A..B", Flag::Kind::text, "the seeds to run, both ends included", false, true},
      {"--vary", "PATH=V1,V2", Flag::Kind::text,
       "run each seed with each of these values; several make a grid", true},
      {"--shard", "K/N|auto", Flag::Kind::text,
       "run part K of N, from 0; auto asks Slurm, MPI or the CI server"},
      {"--out", "FILE", Flag::Kind::output_file,
       "append a line for each run, and go on from it later; {shard} becomes K"}};
  return {.name = "sweep",
          .operands = "SCENARIO",
          .summary = "run many seeds on all cores, and find the worst",
          .example = "sweep wave --seeds 1..1000 --input random --out wave.jsonl",
          .flags = joined({own, scenario_flags(), engine_flags(), ci_flags(), page_flags()}),
          .run = sweep_seeds};
}

Command merge_command() {
  return {.name = "merge",
          .operands = "FILE...",
          .summary = "sum up the --out files of a sweep's shards",
          .example = "merge runs/*.jsonl --junit sweep.xml",
          .flags = joined({ci_flags(), page_flags()}),
          .run = merge_shards};
}

}  // namespace invar2d::harness
