#include "sweep/merge.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>

#include "platform/interrupt.hpp"
#include "sweep/sweep_file.hpp"

namespace invar2d::harness {
namespace {

using ShardFiles = std::map<std::uint64_t, std::string>;

void merge_file(const std::string& path, ShardFiles& files, SweepResult& result) {
  SweepReader reader(path);
  const SweepPlan& plan = reader.plan();
  if (files.empty()) {
    result.plan = plan;
  }
  if (const std::string cause = difference(plan, result.plan); !cause.empty()) {
    throw InputError({path}, fmt::format("this file is of another sweep than {}: {}",
                                         files.begin()->second, cause));
  }
  if (result.plan.command.empty()) {
    result.plan.command = plan.command;
  }
  if (const auto [other, is_new] = files.emplace(plan.shard.index, path); !is_new) {
    throw InputError({path}, fmt::format("shard {} is doubled: it was read from {} already",
                                         to_string(plan.shard), other->second));
  }
  while (const std::optional<RunRecord> record = reader.next()) {
    throw_if_interrupted();
    result.add(*record);
  }
  if (reader.runs_read() < plan.shard_run_count()) {
    throw InputError(
        {path}, fmt::format("shard {} is unfinished, with {} of its {} runs; its sweep "
                            "command goes on where it stopped",
                            to_string(plan.shard), reader.runs_read(), plan.shard_run_count()));
  }
}

/// Such as "1, 4-7".
std::string missing_shards(const ShardFiles& files, std::uint64_t count) {
  std::string text;
  std::uint64_t from = 0;
  const auto gap_until = [&](std::uint64_t next) {
    if (from < next) {
      text += fmt::format("{}{}", text.empty() ? "" : ", ", from);
      text += from + 1 < next ? fmt::format("-{}", next - 1) : "";
    }
    from = next + 1;
  };
  for (const auto& [index, path] : files) {
    gap_until(index);
  }
  gap_until(count);
  return text;
}

}  // namespace

SweepResult merge_sweeps(std::span<const std::string> paths) {
  const auto began = std::chrono::steady_clock::now();
  SweepResult result;
  ShardFiles files;
  for (const std::string& path : paths) {
    try {
      merge_file(path, files, result);
    } catch (const InputError& error) {
      result.problems.push_back(error);
    }
  }
  const std::uint64_t count = result.plan.shard.count;
  if (!files.empty() && files.size() < count) {
    const std::string missing = missing_shards(files, count);
    result.problems.emplace_back(files.size() + 1 == count
                                     ? fmt::format("shard {}/{} is missing", missing, count)
                                     : fmt::format("shards {} of {} are missing", missing, count));
  }
  result.plan.shard = {};
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace invar2d::harness
