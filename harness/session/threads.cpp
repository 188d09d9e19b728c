#include "session/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>

#include "platform/machine.hpp"

namespace invar2d::harness {

std::size_t available_threads() {
  // oneTBB heeds the affinity mask, but not every version heeds a quota.
  static const std::optional<std::size_t> quota = cpu_quota();
  const auto cores = static_cast<std::size_t>(std::max(1, tbb::info::default_concurrency()));
  return std::min(cores, quota.value_or(cores));
}

ParallelFor make_parallel_for(std::size_t threads) {
  using Task = std::function<void(std::size_t)>;
  if (threads <= 1) {
    return [](std::size_t count, const Task& task) {
      for (std::size_t k = 0; k < count; ++k) {
        task(k);
      }
    };
  }
  const auto arena =
      std::make_shared<tbb::task_arena>(static_cast<int>(std::min(threads, available_threads())));
  return [arena](std::size_t count, const Task& task) {
    arena->execute(
        [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
  };
}

}  // namespace invar2d::harness
