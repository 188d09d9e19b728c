#include <algorithm>
#include <array>
#include <invar2d/settings.hpp>

#include "collide/indexes/grid_frame.hpp"
#include "collide/indexes/grid_sort.hpp"
#include "collide/indexes/indexes.hpp"
#include "collide/indexes/pair_search.hpp"

namespace invar2d::detail::indexes {
namespace {

/// A uniform grid that holds each box once, sorted by cell, so that a box's candidates are two
/// short runs of memory. The few boxes that fit no cell go into a tree.
class GridIndex final : public JudgedIndex {
 public:
  void build(std::span<const Box> boxes, const Tasks& tasks) override {
    kernels_ = &kernels_for(tasks.simd);
    grid_.frame = boxes.empty() ? GridFrame{} : plan_grid(boxes, measure(boxes, tasks));
    sharing_ = sorter_.sort(boxes, *kernels_, tasks, grid_);
    fitting_ = grid_.start[grid_.frame.misfit_cell()];
    misfits_.clear();
    for (std::uint32_t place = fitting_; place < boxes.size(); ++place) {
      sharing_ -= misfits_.size();
      misfits_.push_back(grid_.columns.box(place));
    }
    if (!misfits_.empty()) {
      misfit_tree_->build(misfits_, tasks);
    }
  }

  std::uint64_t find_pairs(std::vector<IndexPair>& pairs, const Tasks& tasks) override {
    const auto search = [&](Run run, std::vector<IndexPair>& out) {
      return kernels_->pair_cells(grid_, run, out);
    };
    const std::uint64_t compared = search_.run(fitting_, 8192, pairs, tasks, search);
    return compared + (misfits_.empty() ? 0 : pair_misfits(pairs, tasks));
  }

  std::uint64_t query(const Box& box, std::vector<std::uint32_t>& found) const override {
    std::array<Run, 16> runs;
    std::size_t count = 0;
    std::uint64_t compared = 0;
    for_runs_near(box, [&](Run run) {
      if (count == runs.size()) {
        compared += kernels_->collect(grid_.columns, box, runs, found);
        count = 0;
      }
      runs[count++] = run;
    });
    compared += kernels_->collect(grid_.columns, box, {runs.data(), count}, found);
    if (!misfits_.empty()) {
      const std::size_t first = found.size();
      compared += misfit_tree_->query(box, found);
      for (std::uint32_t& misfit : std::span(found).subspan(first)) {
        misfit = misfit_id(misfit);
      }
    }
    return compared;
  }

  [[nodiscard]] BroadPhase kind() const override { return BroadPhase::grid; }

  /// A box is compared with up to eight times as many boxes as it shares its cell with.
  [[nodiscard]] bool suits_its_boxes() const override {
    return sharing_ <= std::uint64_t{12} * fitting_ && misfits_.size() <= fitting_;
  }

 private:
  std::array<Spread, 2> measure(std::span<const Box> boxes, const Tasks& tasks) {
    constexpr std::size_t chunk_size = 32768;
    spreads_.resize(Tasks::chunks(boxes.size(), chunk_size));
    tasks.for_chunks(boxes.size(), chunk_size,
                     [&](std::size_t k, std::size_t from, std::size_t to) {
                       spreads_[k] = kernels_->measure(boxes.subspan(from, to - from));
                     });
    std::array<Spread, 2> all = spreads_[0];
    for (const std::array<Spread, 2>& part : spreads_) {
      for (std::size_t axis = 0; axis < 2; ++axis) {
        all[axis] = {std::min(all[axis].first, part[axis].first),
                     std::max(all[axis].last, part[axis].last),
                     std::max(all[axis].longest, part[axis].longest)};
      }
    }
    return all;
  }

  /// Visits, row by row, the places of all fitting boxes that may overlap `box`.
  template <class Visit>
  void for_runs_near(const Box& box, const Visit& visit) const {
    const auto& [x, y] = grid_.frame;
    const std::int32_t left = std::max(x.cell(box.low_x) - GridFrame::reach, 0);
    const std::int32_t right = std::min(x.cell(box.high_x) + 1, x.cells);
    const std::int32_t top = std::min(y.cell(box.high_y) + 1, y.cells);
    for (std::int32_t row = std::max(y.cell(box.low_y) - 1, 0); row < top; ++row) {
      visit(Run{grid_.start[row * x.cells + left], grid_.start[row * x.cells + right]});
    }
  }

  std::uint64_t pair_misfits(std::vector<IndexPair>& pairs, const Tasks& tasks) {
    ProbeQueue queue(*kernels_, grid_.columns, pairs);
    for (std::uint32_t k = 0; k < misfits_.size(); ++k) {
      for_runs_near(misfits_[k], [&](Run run) { queue.add({fitting_ + k, run}); });
    }
    const std::uint64_t with_the_rest = queue.finish();
    const std::uint64_t with_each_other = misfit_tree_->find_pairs(misfit_pairs_, tasks);
    for (const IndexPair pair : misfit_pairs_) {
      pairs.push_back({misfit_id(pair.a), misfit_id(pair.b)});
    }
    return with_the_rest + with_each_other;
  }

  [[nodiscard]] std::uint32_t misfit_id(std::uint32_t misfit) const {
    return grid_.columns.id[fitting_ + misfit];
  }

  const Kernels* kernels_ = &kernels_for(false);
  Grid grid_{.start = std::vector<std::uint32_t>(GridFrame{}.misfit_cell() + 1)};
  std::uint32_t fitting_ = 0;  ///< the misfits take the places from here on
  std::uint64_t sharing_ = 0;  ///< pairs of fitting boxes that share a cell
  std::vector<std::array<Spread, 2>> spreads_;
  GridSorter sorter_;
  PairSearch search_;
  std::vector<Box> misfits_;
  std::vector<IndexPair> misfit_pairs_;
  std::unique_ptr<BoxIndex> misfit_tree_ = make_tree();
};

}  // namespace

std::unique_ptr<JudgedIndex> make_grid() { return std::make_unique<GridIndex>(); }

}  // namespace invar2d::detail::indexes
