#include "collide/indexes/pair_search.hpp"

#include <algorithm>

namespace invar2d::detail::indexes {

std::uint64_t PairSearch::join(std::size_t chunks, std::vector<IndexPair>& pairs,
                               const Tasks& tasks) {
  std::uint64_t compared = 0;
  std::size_t total = 0;
  for (Part& part : std::span(parts_).first(chunks)) {
    part.offset = total;
    total += part.pairs.size();
    compared += part.compared;
  }
  // Room to spare, so that a few more pairs next time allocate nothing.
  if (total > pairs.capacity()) {
    pairs.reserve(total + total / 4);
  }
  pairs.resize(total);
  tasks.for_chunks(chunks, 1, [&](std::size_t chunk, std::size_t, std::size_t) {
    const Part& part = parts_[chunk];
    std::copy(part.pairs.begin(), part.pairs.end(), pairs.data() + part.offset);
  });
  return compared;
}

}  // namespace invar2d::detail::indexes
