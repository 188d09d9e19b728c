#include "sweep/shard.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

[[noreturn]] void refuse_shard(const std::string& cause) { throw InputError({"--shard"}, cause); }

std::optional<std::uint64_t> variable(const Environment& environment, const char* name) {
  const char* const text = environment(name);
  if (text == nullptr || *text == '\0') {
    return std::nullopt;
  }
  const std::optional<std::uint64_t> number = parse_whole(text);
  if (!number) {
    refuse_shard(fmt::format("{} is {}, which is no whole number", name, in_quotes(text)));
  }
  return number;
}

std::uint64_t companion(const Environment& environment, const char* name, const char* of) {
  const std::optional<std::uint64_t> number = variable(environment, name);
  if (!number) {
    refuse_shard(fmt::format("{} is set, but {} is not; give the shard as K/N", of, name));
  }
  return *number;
}

std::optional<Shard> numbered_place(const Environment& environment, const char* index_name,
                                    const char* count_name, std::uint64_t first = 0) {
  const std::optional<std::uint64_t> index = variable(environment, index_name);
  if (!index) {
    return std::nullopt;
  }
  const std::uint64_t count = companion(environment, count_name, index_name);
  if (*index < first || *index - first >= count) {
    refuse_shard(fmt::format("{}={} does not fit {}={}", index_name, *index, count_name, count));
  }
  return Shard{*index - first, count};
}

std::optional<Shard> slurm_array_place(const Environment& environment) {
  const char* const id_name = "SLURM_ARRAY_TASK_ID";
  const std::optional<std::uint64_t> id = variable(environment, id_name);
  if (!id) {
    return std::nullopt;
  }
  const std::uint64_t low = companion(environment, "SLURM_ARRAY_TASK_MIN", id_name);
  const std::uint64_t high = companion(environment, "SLURM_ARRAY_TASK_MAX", id_name);
  const std::uint64_t count = companion(environment, "SLURM_ARRAY_TASK_COUNT", id_name);
  const std::uint64_t stride = variable(environment, "SLURM_ARRAY_TASK_STEP").value_or(1);
  if (stride == 0 || *id < low || *id > high || (*id - low) % stride != 0 ||
      (high - low) % stride != 0 || (high - low) / stride + 1 != count) {
    refuse_shard(fmt::format(
        "the job array has {} tasks from {} to {}, unevenly spaced, so task {} cannot know its "
        "place; use a range such as --array=0-7, or give the shard as K/N",
        count, low, high, *id));
  }
  return Shard{(*id - low) / stride, count};
}

/// A batch script has SLURM_PROCID and SLURM_NTASKS too, though it runs only once.
std::optional<Shard> srun_place(const Environment& environment) {
  constexpr std::uint64_t first_special_step = 0xfffffff0;  // batch, extern and interactive
  std::optional<std::uint64_t> step = variable(environment, "SLURM_STEP_ID");
  step = step ? step : variable(environment, "SLURM_STEPID");
  const bool has_size = variable(environment, "SLURM_STEP_NUM_TASKS").has_value();
  if (step ? *step >= first_special_step : !has_size) {
    return std::nullopt;
  }
  return numbered_place(environment, "SLURM_PROCID",
                        has_size ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS");
}

/// Under Slurm, `mpirun` starts its own daemons with `srun`, whose numbers then count nodes.
std::optional<Shard> launcher_place(const Environment& environment) {
  if (auto place = numbered_place(environment, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE")) {
    return place;
  }
  // Some launchers give a PMI_RANK without a size, and then `srun` has the same numbers.
  if (!variable(environment, "PMI_SIZE")) {
    if (auto place = srun_place(environment)) {
      return place;
    }
  }
  if (auto place = numbered_place(environment, "PMI_RANK", "PMI_SIZE")) {
    return place;
  }
  return srun_place(environment);
}

std::optional<Shard> ci_job_place(const Environment& environment) {
  if (auto place = numbered_place(environment, "CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL")) {
    return place;
  }
  if (auto place =
          numbered_place(environment, "BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT")) {
    return place;
  }
  // Heroku has GitLab's names, but counts from 0.
  const bool is_heroku = environment("HEROKU_TEST_RUN_ID") != nullptr;
  return numbered_place(environment, "CI_NODE_INDEX", "CI_NODE_TOTAL", is_heroku ? 0 : 1);
}

}  // namespace

std::string to_string(const Shard& shard) { return fmt::format("{}/{}", shard.index, shard.count); }

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<std::uint64_t> index = parse_whole(text.substr(0, slash));
  const std::optional<std::uint64_t> count =
      slash == std::string_view::npos ? std::nullopt : parse_whole(text.substr(slash + 1));
  if (!index || !count) {
    refuse_shard(fmt::format("{} is neither K/N, such as 0/4, nor auto", in_quotes(text)));
  }
  if (*count == 0 || *count > max_shards) {
    refuse_shard(fmt::format("there can be 1 to {} shards, not {}", max_shards, *count));
  }
  if (*index >= *count) {
    refuse_shard(fmt::format("shards count from 0, so the last of {} is {}", *count,
                             to_string(Shard{*count - 1, *count})));
  }
  return {*index, *count};
}

std::optional<Shard> detect_shard(const Environment& environment) {
  std::optional<Shard> shard;
  for (const std::optional<Shard>& level :
       {ci_job_place(environment), slurm_array_place(environment), launcher_place(environment)}) {
    if (level) {
      const Shard outer = shard.value_or(Shard{});
      if (level->count > max_shards / outer.count) {
        refuse_shard(fmt::format("there can be {} shards at most", max_shards));
      }
      shard = Shard{outer.index * level->count + level->index, outer.count * level->count};
    }
  }
  return shard;
}

std::string with_shard(std::string path, const Shard& shard) {
  constexpr std::string_view mark = "{shard}";
  for (std::size_t at = path.find(mark); at != std::string::npos; at = path.find(mark, at)) {
    path.replace(at, mark.size(), std::to_string(shard.index));
  }
  return path;
}

}  // namespace invar2d::harness
