#include <invar2d/settings.hpp>

#include "collide/indexes/indexes.hpp"
#include "collide/indexes/pair_search.hpp"

namespace invar2d::detail::indexes {
namespace {

/// Compares every box with every other.
class BruteIndex final : public BoxIndex {
 public:
  void build(std::span<const Box> boxes, const Tasks& tasks) override {
    kernels_ = &kernels_for(tasks.simd);
    columns_.resize(boxes.size());
    for (std::size_t k = 0; k < boxes.size(); ++k) {
      columns_.set(k, boxes[k], k);
    }
  }

  std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) override {
    return search_.run(columns_.size, 512, pairs, tasks, [&](Run run, std::vector<IndexPair>& out) {
      ProbeQueue queue(*kernels_, columns_, out);
      for (std::uint32_t place = run.begin; place < run.end; ++place) {
        queue.add({place, {place + 1, columns_.size}});
      }
      return queue.finish();
    });
  }

  std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const override {
    const Run all{0, columns_.size};
    return kernels_->collect(columns_, box, {&all, 1}, found);
  }

  [[nodiscard]] BroadPhase kind() const override { return BroadPhase::brute; }

 private:
  const Kernels* kernels_ = &kernels_for(false);
  Columns columns_;
  PairSearch search_;
};

}  // namespace

std::unique_ptr<BoxIndex> make_brute() { return std::make_unique<BruteIndex>(); }

}  // namespace invar2d::detail::indexes
