#include "collide/indexes/indexes.hpp"

namespace invar2d::detail::indexes {
namespace {

/// Brute force for a handful of boxes, a grid where it suits them, a sweep for boxes strung along a
/// curve, and else a tree. Building a grid only to learn that it is crowded adds 5 to 20 ns a box.
class AutomaticIndex final : public BoxIndex {
 public:
  void build(std::span<const Box> boxes, const Tasks& tasks) override {
    if (boxes.size() <= most_for_brute) {
      chosen_ = brute_.get();
    } else {
      grid_->build(boxes, tasks);
      if (grid_->suits_its_boxes()) {
        chosen_ = grid_.get();
        return;
      }
      chosen_ = suits_a_sweep(boxes, tasks) ? sweep_.get() : tree_.get();
    }
    chosen_->build(boxes, tasks);
  }

  std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) override {
    return chosen_->find_pairs(pairs, tasks);
  }

  std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const override {
    return chosen_->query(box, found);
  }

  [[nodiscard]] BroadPhase kind() const override { return chosen_->kind(); }

 private:
  static constexpr std::size_t most_for_brute = 56;

  std::unique_ptr<BoxIndex> brute_ = make_brute();
  std::unique_ptr<JudgedIndex> grid_ = make_grid();
  std::unique_ptr<BoxIndex> sweep_ = make_sweep();
  std::unique_ptr<BoxIndex> tree_ = make_tree();
  BoxIndex* chosen_ = brute_.get();
};

}  // namespace

std::unique_ptr<BoxIndex> make_automatic() { return std::make_unique<AutomaticIndex>(); }

}  // namespace invar2d::detail::indexes
