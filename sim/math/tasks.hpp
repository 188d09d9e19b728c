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

  /// Calls `work(k)` for each k in [0, count).
  template <class Work>
  void for_each(std::size_t count, const Work& work) const {
    if (parallel_for && count > 1) {
      parallel_for(count, [&work](std::size_t k) {
        const FloatMode mode;
        work(k);
      });
      return;
    }
    for (std::size_t k = 0; k < count; ++k) {
      work(k);
    }
  }

  /// Calls `work(chunk, begin, end)` for each chunk of [0, count).
  template <class Work>
  void for_chunks(std::size_t count, std::size_t chunk_size, const Work& work) const {
    for_each(chunks(count, chunk_size), [&](std::size_t chunk) {
      work(chunk, chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
    });
  }
};

}  // namespace invar2d::detail
