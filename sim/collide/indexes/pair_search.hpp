#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collide/indexes/kernels.hpp"

namespace invar2d::detail::indexes {

/// Runs a search for pairs in chunks, and joins what they find in the order of the chunks.
class PairSearch {
 public:
  /// Replaces `pairs` with what `search(run, out)` appends for each chunk of [0, count), and sums
  /// the comparisons that it returns.
  template <class Search>
  std::uint64_t run(std::size_t count, std::size_t chunk_size, std::vector<IndexPair>& pairs,
                    const Tasks& tasks, const Search& search) {
    const std::size_t chunks = Tasks::chunks(count, chunk_size);
    if (!tasks.parallel_for || chunks < 2) {
      pairs.clear();
      return search(Run{0, static_cast<std::uint32_t>(count)}, pairs);
    }
    parts_.resize(std::max(parts_.size(), chunks));
    tasks.for_chunks(count, chunk_size, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
      Part& part = parts_[chunk];
      part.pairs.clear();
      part.compared = search(
          Run{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)}, part.pairs);
    });
    return join(chunks, pairs, tasks);
  }

 private:
  /// A cache line each, as threads write to them side by side.
  struct alignas(64) Part {
    std::vector<IndexPair> pairs;
    std::uint64_t compared = 0;
    std::size_t offset = 0;
  };

  std::uint64_t join(std::size_t chunks, std::vector<IndexPair>& pairs, const Tasks& tasks);

  std::vector<Part> parts_;
};

/// Hands probes to the kernel many at a time.
class ProbeQueue {
 public:
  ProbeQueue(const Kernels& kernels, const Columns& columns, std::vector<IndexPair>& pairs)
      : kernels_(kernels), columns_(columns), pairs_(pairs) {}

  /// `wanted` spares the caller a branch that it could not predict.
  void add(const Probe& probe, bool wanted = true) {
    probes_[count_] = probe;
    count_ += wanted ? 1 : 0;
    if (count_ == probes_.size()) {
      finish();
    }
  }

  /// Returns the comparisons of all probes so far.
  std::uint64_t finish() {
    compared_ += kernels_.pair_probes(columns_, {probes_.data(), count_}, pairs_);
    count_ = 0;
    return compared_;
  }

 private:
  const Kernels& kernels_;
  const Columns& columns_;
  std::vector<IndexPair>& pairs_;
  std::array<Probe, 256> probes_;
  std::size_t count_ = 0;
  std::uint64_t compared_ = 0;
};

}  // namespace invar2d::detail::indexes
