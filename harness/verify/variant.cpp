#include "verify/variant.hpp"

#include <algorithm>
#include <limits>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/nudge.hpp"

namespace invar2d::harness {
namespace {

void refine_steps(Scenario& scenario, std::uint64_t fineness) {
  const auto scale = [&](std::uint64_t& step) {
    step = std::min(step, std::numeric_limits<std::uint64_t>::max() / fineness) * fineness;
  };
  scenario.world.dt /= static_cast<double>(fineness);
  scale(scenario.steps);
  for (ScriptEntry& entry : scenario.script) {
    scale(entry.step);
  }
  for (Check& check : scenario.checks) {
    scale(check.step);
  }
}

}  // namespace

std::span<const Variant> variants_of(const Scenario& scenario) {
  const auto nudges = std::ranges::count(all_variants, 1U, &Variant::fineness);
  return std::span(all_variants).first(scenario.game ? nudges : all_variants.size());
}

const Variant& find_variant(const Scenario& scenario, std::string_view name) {
  std::vector<std::string> names;
  for (const Variant& variant : variants_of(scenario)) {
    if (same_ignoring_case(variant.name, name)) {
      return variant;
    }
    names.emplace_back(variant.name);
  }
  throw InputError("--variant cannot be " + in_quotes(name) +
                   (scenario.game ? " for a game, which keeps its dt" : "") +
                   suggestion(name, names));
}

RunSpec varied(RunSpec spec, const Variant& variant) {
  if (variant.nudge != 0) {
    spec.scenario = nudged(std::move(spec.scenario), variant.nudge);
  }
  refine_steps(spec.scenario, variant.fineness);
  // The script's presses have moved with its other entries.
  if (spec.input.kind != InputSource::Kind::script) {
    spec.input.stretch = variant.fineness;
  }
  spec.absence_fails = true;
  if (!spec.command.empty()) {
    spec.command += " --variant " + shell_word(variant.name);
  }
  return spec;
}

}  // namespace invar2d::harness
