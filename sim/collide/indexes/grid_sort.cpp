#include "collide/indexes/grid_sort.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "collide/indexes/grid_frame.hpp"

namespace invar2d::detail::indexes {
namespace {

constexpr std::size_t band_cells = 2048;
constexpr std::size_t deal_chunk = 16384;
/// Up to here the whole grid stays in the cache.
constexpr std::size_t most_for_one_band = 32768;

struct WholeList {
  const Box* boxes;
  const std::uint32_t* cells;

  [[nodiscard]] const Box& box(std::size_t k) const { return boxes[k]; }
  [[nodiscard]] static std::size_t id(std::size_t k) { return k; }
  [[nodiscard]] std::uint32_t cell(std::size_t k) const { return cells[k]; }
};

struct DealtList {
  const GridSorter::Entry* entries;

  [[nodiscard]] const Box& box(std::size_t k) const { return entries[k].box; }
  [[nodiscard]] std::size_t id(std::size_t k) const { return entries[k].id; }
  [[nodiscard]] std::uint32_t cell(std::size_t k) const { return entries[k].cell; }
};

/// A counting sort of the boxes that fill `places` and `cells`. Returns how many pairs share a
/// cell.
template <class List>
std::uint64_t sort_band(List list, Run places, Run cells, Grid& grid) {
  const std::size_t count = places.end - places.begin;
  std::uint32_t* start = grid.start.data();
  std::fill(start + cells.begin, start + cells.end, 0);
  std::uint64_t sharing = 0;
  for (std::size_t k = 0; k < count; ++k) {
    sharing += start[list.cell(k)]++;
  }
  std::uint32_t end = places.begin;
#pragma GCC unroll 4
  for (std::size_t cell = cells.begin; cell < cells.end; ++cell) {
    end += start[cell];
    start[cell] = end;
  }
  // Filling each cell from its end leaves `start` at its beginning. Scattering one column and then
  // gathering the rest misses the cache less often than scattering them all.
  std::uint32_t* order = grid.columns.id.data();
  for (auto k = static_cast<std::uint32_t>(count); k-- > 0;) {
    order[--start[list.cell(k)]] = k;
  }
  for (std::size_t place = places.begin; place < places.end; ++place) {
    const std::uint32_t k = order[place];
    grid.columns.set(place, list.box(k), list.id(k));
    grid.cell[place] = list.cell(k);
  }
  return sharing;
}

}  // namespace

std::uint64_t GridSorter::sort(std::span<const Box> boxes, const Kernels& kernels,
                               const Tasks& tasks, Grid& grid) {
  const std::uint32_t cell_count = grid.frame.misfit_cell() + 1;
  grid.start.reserve(cell_limit(boxes.size()));
  grid.start.resize(cell_count);
  grid.columns.resize(boxes.size());
  grid.cell.resize(boxes.size());
  cells_.resize(boxes.size());
  if (boxes.size() <= most_for_one_band) {
    kernels.locate(boxes, grid.frame, cells_.data());
    return sort_band(WholeList{boxes.data(), cells_.data()}, {0, grid.columns.size},
                     {0, cell_count}, grid);
  }

  deal(boxes, kernels, tasks, grid.frame);
  tasks.for_chunks(cell_count, band_cells, [&](std::size_t band, std::size_t from, std::size_t to) {
    const Run places{band_starts_[band], band_starts_[band + 1]};
    const Run cells{static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)};
    sharing_[band] = sort_band(DealtList{dealt_.data() + places.begin}, places, cells, grid);
  });
  return std::accumulate(sharing_.begin(), sharing_.end(), std::uint64_t{0});
}

void GridSorter::deal(std::span<const Box> boxes, const Kernels& kernels, const Tasks& tasks,
                      const GridFrame& frame) {
  const std::size_t chunks = Tasks::chunks(boxes.size(), deal_chunk);
  // Sized for any frame, with a cache line between the cursors of two chunks.
  const std::size_t bands = Tasks::chunks(cell_limit(boxes.size()), band_cells);
  const std::size_t stride = bands + 16;
  cursors_.assign(chunks * stride, 0);
  band_starts_.resize(bands + 1);
  sharing_.assign(bands, 0);
  dealt_.resize(boxes.size());

  const auto count = [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    kernels.locate(boxes.subspan(begin, end - begin), frame, &cells_[begin]);
    std::uint32_t* counts = &cursors_[chunk * stride];
    for (const std::uint32_t cell : std::span(cells_).subspan(begin, end - begin)) {
      ++counts[cell / band_cells];
    }
  };
  tasks.for_chunks(boxes.size(), deal_chunk, count);

  std::uint32_t total = 0;
  for (std::size_t band = 0; band < bands; ++band) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      total += std::exchange(cursors_[chunk * stride + band], total);
    }
    band_starts_[band + 1] = total;
  }

  const auto scatter = [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    std::uint32_t* cursors = &cursors_[chunk * stride];
    for (std::size_t k = begin; k < end; ++k) {
      const std::uint32_t cell = cells_[k];
      dealt_[cursors[cell / band_cells]++] = {boxes[k], static_cast<std::uint32_t>(k), cell};
    }
  };
  tasks.for_chunks(boxes.size(), deal_chunk, scatter);
}

}  // namespace invar2d::detail::indexes
