#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "math/float_mode.hpp"

namespace invar2d::detail {

/// How a loop may run. The chunks are the same for any number of threads, so a result that is
/// combined in chunk order is the same too.
struct Tasks {
  std::function<void(std::size_t, const std::function<void(std::size_t)>&)> parallel_for;
  bool simd = true;

  static std::size_t chunks(std::size_t count, std::size_t chunk_size) {
    return (count + chunk_size - 1) / chunk_size;
  }

  /// Calls `work(chunk, begin, end)` for each chunk of [0, count).
  template <class Work>
  void for_chunks(std::size_t count, std::size_t chunk_size, const Work& work) const {
    const auto run = [&](std::size_t chunk) {
      work(chunk, chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
    };
    const std::size_t total = chunks(count, chunk_size);
    if (parallel_for && total > 1) {
      parallel_for(total, [&run](std::size_t chunk) {
        const FloatMode mode;
        run(chunk);
      });
      return;
    }
    for (std::size_t chunk = 0; chunk < total; ++chunk) {
      run(chunk);
    }
  }
};

}  // namespace invar2d::detail
