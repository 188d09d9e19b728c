#include "sweep/sweep.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "platform/interrupt.hpp"
#include "session/threads.hpp"
#include "sweep/sweep_file.hpp"

namespace invar2d::harness {
namespace {

std::string fingerprint_of(std::span<const RunSpec> variants) {
  std::uint64_t hash = 0;
  for (const RunSpec& spec : variants) {
    Json document = resolved(spec.scenario);
    for (const char* key : {"name", "description", "seed", "$schema"}) {
      document.erase(key);
    }
    // The other kind of object sorts its keys, whose order in the file means nothing.
    std::string text =
        nlohmann::json(document).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text += spec.input.kind == InputSource::Kind::random ? "random" : "";
    text +=
        spec.input.kind == InputSource::Kind::list ? "list" + input_text(*spec.input.changes) : "";
    hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
  }
  return hash_text(hash);
}

std::vector<std::string> scenario_warnings(std::span<const RunSpec> variants) {
  constexpr std::size_t most = 100;  // each point of a grid may bring its own
  std::vector<std::string> warnings;
  for (const RunSpec& spec : variants) {
    for (const std::string& warning : spec.scenario.warnings) {
      if (warnings.size() < most && std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(warning);
      }
    }
  }
  return warnings;
}

RunRecord error_record(std::uint64_t number, const RunSpec& spec, std::uint64_t seed,
                       const std::string& message, std::size_t line) {
  const std::string reproduce =
      spec.command.empty()
          ? ""
          : fmt::format("{} --seed {} --steps {}", spec.command, seed, spec.scenario.steps);
  return {.run = number,
          .offences = {{std::string(error_metric), 0, {}, message, "", reproduce, line}}};
}

/// A run that cannot finish is a finding like any other, and must not hide those after it.
RunRecord run_one(const SweepPlan& plan, std::span<const RunSpec> variants, std::uint64_t number) {
  RunSpec spec = variants[plan.variant_of(number)];
  const std::uint64_t seed = plan.seed_of(number);
  try {
    spec.scenario = reseeded(spec.scenario, seed);
    return record_of(number, run(spec));
  } catch (const InputError& error) {
    const std::size_t line = error.place().file == plan.file ? error.place().line : 0;
    return error_record(number, spec, seed, error.what(), line);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return error_record(number, spec, seed, error.what(), 0);
  }
}

/// Hands out runs to threads, and their records back in order. No thread gets far ahead of the
/// oldest unfinished run, which bounds both the memory and what a kill makes us run again.
class RunQueue {
 public:
  RunQueue(std::uint64_t first, std::uint64_t end, std::size_t threads,
           std::function<void(const RunRecord&)> deliver)
      : next_(first), due_(first), end_(end), lead_(64 * threads), deliver_(std::move(deliver)) {}

  std::optional<std::uint64_t> take() {
    std::unique_lock lock(mutex_);
    moved_.wait(lock, [&] { return stopped_ || next_ < due_ + lead_; });
    return stopped_ || next_ == end_ ? std::nullopt : std::optional(next_++);
  }

  void finish(std::uint64_t position, RunRecord record) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(position, std::move(record));
    while (auto ready = waiting_.extract(due_)) {
      deliver_(ready.mapped());
      ++due_;
    }
    moved_.notify_all();
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    moved_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable moved_;
  std::map<std::uint64_t, RunRecord> waiting_;
  std::uint64_t next_;
  std::uint64_t due_;
  std::uint64_t end_;
  std::uint64_t lead_;
  bool stopped_ = false;
  std::function<void(const RunRecord&)> deliver_;
};

/// The fingerprint cannot see a change in a game's code, so the last run is made once more.
void resume(SweepWriter& writer, std::span<const RunSpec> variants, const std::string& path,
            SweepResult& result) {
  std::optional<RunRecord> last;
  writer.read_earlier_runs([&](const RunRecord& record) {
    throw_if_interrupted();
    result.add(record);
    last = RunRecord{record.run, record.hash};
  });
  if (last && run_one(result.plan, variants, last->run).hash != last->hash) {
    throw InputError({path}, fmt::format("this file is of another sweep: {} now gives another "
                                         "result; remove it, or choose another --out",
                                         result.plan.label(last->run)));
  }
  result.resumed = result.runs;
  writer.begin();
}

/// Finds what would fail every run alike, such as a misspelt metric, before anything is written.
void try_first_state(const RunSpec& spec, std::uint64_t seed) {
  const Scenario scenario = reseeded(spec.scenario, seed);
  const Session session(scenario, spec.input, spec.games, spec.options);
}

}  // namespace

SweepResult sweep(SweepPlan plan, std::span<const RunSpec> variants, const SweepOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  validate(plan);
  for (const RunSpec& variant : variants) {
    try_first_state(variant, plan.seeds.first);
  }
  const Scenario& first = variants.front().scenario;
  plan.scenario = first.name;
  plan.file = !first.files.empty() && first.files.front() == first.document->file()
                  ? first.files.front()
                  : "";
  plan.fingerprint = fingerprint_of(variants);
  plan.physics_revision = physics_revision;
  plan.laws = variants.front().options.laws;
  std::ranges::copy(scenario_warnings(variants), std::back_inserter(plan.warnings));

  SweepResult result{plan};
  std::optional<SweepWriter> writer;
  if (!options.out.empty()) {
    resume(writer.emplace(options.out, plan), variants, options.out, result);
  }
  const auto show_progress = [&] { options.on_progress ? options.on_progress(result) : void(); };
  show_progress();
  RunQueue queue(result.runs, plan.shard_run_count(), options.threads,
                 [&](const RunRecord& record) {
                   if (writer) {
                     writer->append(record);
                   }
                   result.add(record);
                   show_progress();
                 });
  make_parallel_for(options.threads)(options.threads, [&](std::size_t /*thread*/) {
    try {
      while (const std::optional<std::uint64_t> position = queue.take()) {
        throw_if_interrupted();
        queue.finish(*position, run_one(plan, variants, plan.shard_run(*position)));
      }
    } catch (...) {
      queue.stop();
      throw;
    }
  });
  if (writer) {
    writer->commit();
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace invar2d::harness
