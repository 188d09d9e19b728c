#include "session/threads.hpp"

#ifdef INVAR2D_TBB
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

#include <algorithm>
#include <memory>

#include "platform/machine.hpp"

namespace invar2d::harness {

std::size_t available_threads() {
#ifdef INVAR2D_TBB
  // oneTBB heeds the affinity mask, but not every version heeds a quota.
  static const std::optional<std::size_t> quota = cpu_quota();
  const auto cores = static_cast<std::size_t>(std::max(1, tbb::info::default_concurrency()));
  return std::min(cores, quota.value_or(cores));
#else
  return 1;
#endif
}

ParallelFor make_parallel_for([[maybe_unused]] std::size_t threads) {
  using Task = std::function<void(std::size_t)>;
#ifdef INVAR2D_TBB
  if (threads > 1) {
    const auto arena =
        std::make_shared<tbb::task_arena>(static_cast<int>(std::min(threads, available_threads())));
    return [arena](std::size_t count, const Task& task) {
      arena->execute(
          [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
    };
  }
#endif
  return [](std::size_t count, const Task& task) {
    for (std::size_t k = 0; k < count; ++k) {
      task(k);
    }
  };
}

}  // namespace invar2d::harness
