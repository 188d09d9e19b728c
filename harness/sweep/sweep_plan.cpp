#include "sweep/sweep_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/quantities.hpp"
#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t max_variants = 10'000;
constexpr std::uint64_t max_runs = 1'000'000'000'000'000;

std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (c == ',' && depth == 0 && !quoted) {
      values.emplace_back();
      continue;
    }
    values.back() += c;
    if (quoted && c == '\\' && k + 1 < text.size()) {
      values.back() += text[++k];
    } else if (c == '"') {
      quoted = !quoted;
    } else if (!quoted) {
      depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    }
  }
  for (std::string& value : values) {
    value = std::string(trimmed(value));
  }
  return values;
}

}  // namespace

std::uint64_t SweepPlan::variant_count() const {
  std::uint64_t count = 1;
  for (const Axis& axis : axes) {
    count = std::min(count * axis.values.size(), max_variants + 1);
  }
  return count;
}

std::vector<std::string> SweepPlan::settings(std::uint64_t variant) const {
  std::vector<std::string> all(axes.size());
  for (std::size_t k = axes.size(); k-- > 0;) {
    const std::vector<std::string>& values = axes[k].values;
    all[k] = axes[k].path + "=" + values[variant % values.size()];
    variant /= values.size();
  }
  return all;
}

std::string SweepPlan::label(std::uint64_t run) const {
  std::string text = fmt::format("seed {}", seed_of(run));
  for (const std::string& setting : settings(variant_of(run))) {
    text += ", " + setting;
  }
  return text;
}

std::string SweepPlan::reproduce(std::uint64_t run) const {
  std::string text = command;
  for (const std::string& setting : settings(variant_of(run))) {
    text += " --set " + shell_word(setting);
  }
  return command.empty() ? "" : fmt::format("{} --seed {}", text, seed_of(run));
}

std::uint64_t SweepPlan::shard_run_count() const {
  return (run_count() + shard.count - 1 - shard.index) / shard.count;
}

SeedRange parse_seeds(std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::optional<std::uint64_t> first = parse_whole(text.substr(0, dots));
  const std::optional<std::uint64_t> last =
      dots == std::string_view::npos ? first : parse_whole(text.substr(dots + 2));
  if (!first || !last || text.find("...") != std::string_view::npos) {
    throw InputError({"--seeds"}, fmt::format("{} is no range of whole numbers such as 1..100",
                                              in_quotes(text)));
  }
  return {*first, *last};
}

Axis parse_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  Axis axis{std::string(trimmed(text.substr(0, equals)))};
  if (equals != std::string_view::npos) {
    axis.values = split_values(text.substr(equals + 1));
  }
  if (axis.path.empty() || axis.values.empty() ||
      std::ranges::find(axis.values, "") != axis.values.end()) {
    throw InputError({"--vary"}, fmt::format("{} is not of the form PATH=V1,V2, such as "
                                             "material.restitution=0,0.5,1",
                                             in_quotes(text)));
  }
  return axis;
}

void validate(const SweepPlan& plan) {
  const auto [first, last] = plan.seeds;
  if (first > last) {
    throw InputError({"--seeds"}, fmt::format("{}..{} is empty; did you mean {}..{}?", first, last,
                                              last, first));
  }
  for (auto axis = plan.axes.begin(); axis != plan.axes.end(); ++axis) {
    const auto same = [&](const Axis& other) { return same_ignoring_case(other.path, axis->path); };
    if (std::any_of(plan.axes.begin(), axis, same)) {
      throw InputError({"--vary"}, fmt::format("{} is varied twice; list all its values at once",
                                               in_quotes(axis->path)));
    }
    if (same({"seed"})) {
      throw InputError({"--vary"}, "the seed is varied by --seeds");
    }
  }
  if (plan.variant_count() == 0 || plan.variant_count() > max_variants) {
    throw InputError({"--vary"}, fmt::format("the grid must have 1 to {} points", max_variants));
  }
  if (last - first >= max_runs / plan.variant_count()) {
    throw InputError({"--seeds"}, fmt::format("a sweep can have {} runs at most", max_runs));
  }
}

std::string difference(const SweepPlan& found, const SweepPlan& wanted) {
  if (found.physics_revision != wanted.physics_revision) {
    return fmt::format("it was run with physics revision {}, not {}", found.physics_revision,
                       wanted.physics_revision);
  }
  if (found.laws != wanted.laws) {
    return fmt::format("it was run with --laws {}, not {}", law_mode_name(found.laws),
                       law_mode_name(wanted.laws));
  }
  if (found.axes != wanted.axes) {
    return "it has other --vary values";
  }
  if (found.fingerprint != wanted.fingerprint) {
    return found.scenario == wanted.scenario
               ? fmt::format("its scenario {} had other contents, settings or input",
                             in_quotes(found.scenario))
               : fmt::format("it is of the scenario {}, not {}", in_quotes(found.scenario),
                             in_quotes(wanted.scenario));
  }
  if (found.seeds != wanted.seeds) {
    return fmt::format("it has the seeds {}..{}, not {}..{}", found.seeds.first, found.seeds.last,
                       wanted.seeds.first, wanted.seeds.last);
  }
  if (found.shard.count != wanted.shard.count) {
    return fmt::format("it is one of {} shards, not of {}", found.shard.count, wanted.shard.count);
  }
  return "";
}

}  // namespace invar2d::harness
