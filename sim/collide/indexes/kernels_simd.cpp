// Each kernel is written once, for any number of lanes. With one lane it is the scalar path.

#include <utility>

#include "collide/indexes/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collide/indexes/kernels_simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::indexes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using OneLane = hn::CappedTag<float, 1>;
using AllLanes = hn::CappedTag<float, most_lanes>;

template <class D>
constexpr std::uint32_t lanes = hn::MaxLanes(D());

/// How many results are gathered on the stack before they are appended to the caller's list.
constexpr std::size_t batch = 512;

/// For each set of lanes, as bits, their numbers in order. Highway 1.0's own `CompressStore`
/// copies its table to the stack at every call.
alignas(32) constexpr auto set_lanes = [] {
  std::array<std::array<std::int32_t, most_lanes>, 1U << most_lanes> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < most_lanes; ++lane) {
      if (((bits >> lane) & 1U) != 0) {
        table[bits][count++] = static_cast<std::int32_t>(lane);
      }
    }
  }
  return table;
}();

template <class D>
struct BoxLanes {
  hn::Vec<D> low_x;
  hn::Vec<D> low_y;
  hn::Vec<D> high_x;
  hn::Vec<D> high_y;
};

template <class D>
HWY_INLINE BoxLanes<D> load_boxes(D d, const Box* boxes) {
  static_assert(sizeof(Box) == 4 * sizeof(float));
  if constexpr (lanes<D> == 1) {
    return {hn::Set(d, boxes->low_x), hn::Set(d, boxes->low_y), hn::Set(d, boxes->high_x),
            hn::Set(d, boxes->high_y)};
  } else {
    // On AArch64, GCC compiles an implicit constructor for another target than its members.
    BoxLanes<D> box{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    hn::LoadInterleaved4(d, &boxes->low_x, box.low_x, box.low_y, box.high_x, box.high_y);
    return box;
  }
}

/// Bare pointers stay in registers, whereas a vector's would be read again after every store.
struct ColumnView {
  explicit ColumnView(const Columns& columns)
      : low_x(columns.low_x.data()),
        low_y(columns.low_y.data()),
        high_x(columns.high_x.data()),
        high_y(columns.high_y.data()),
        id(columns.id.data()) {}

  const float* low_x;
  const float* low_y;
  const float* high_x;
  const float* high_y;
  const std::uint32_t* id;
};

template <class D>
HWY_INLINE BoxLanes<D> repeat_box(D d, const ColumnView& view, std::size_t place) {
  return {hn::Set(d, view.low_x[place]), hn::Set(d, view.low_y[place]),
          hn::Set(d, view.high_x[place]), hn::Set(d, view.high_y[place])};
}

/// A bit for each of the `count` boxes from `place` that overlaps `box`; at most one vector of
/// them. `higher` says that they are known to begin above the bottom of `box`.
template <bool higher = false, class D>
HWY_INLINE std::uint32_t overlap_bits(D d, const ColumnView& view, const BoxLanes<D>& box,
                                      std::size_t place, std::uint32_t count) {
  auto hits = hn::And(hn::And(hn::Le(box.low_x, hn::LoadU(d, view.high_x + place)),
                              hn::Ge(box.high_x, hn::LoadU(d, view.low_x + place))),
                      hn::Ge(box.high_y, hn::LoadU(d, view.low_y + place)));
  if constexpr (!higher) {
    hits = hn::And(hits, hn::Le(box.low_y, hn::LoadU(d, view.high_y + place)));
  }
  std::array<std::uint8_t, 8> mask{};
  hn::StoreMaskBits(d, hits, mask.data());
  return mask[0] & ((1U << count) - 1);
}

/// Writes a whole vector to `out`, first the ids that `bits` picks, and returns their number.
template <class D>
HWY_INLINE std::size_t keep_ids(D /*d*/, const std::uint32_t* ids, std::size_t bits,
                                std::uint32_t* out) {
  if constexpr (lanes<D> == 1) {
    *out = *ids;
    return bits;
  } else {
    const hn::RebindToUnsigned<D> du;
    const auto order = hn::SetTableIndices(du, set_lanes[bits].data());
    hn::StoreU(hn::TableLookupLanes(hn::LoadU(du, ids), order), du, out);
    return hwy::PopCount(bits);
  }
}

/// Both of the above, for the vector at `place` of a run that stops at `end`.
template <class D>
HWY_INLINE std::size_t keep_overlaps(D d, const ColumnView& view, const BoxLanes<D>& box,
                                     std::size_t place, std::size_t end, std::uint32_t* out) {
  const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(end - place, lanes<D>));
  return keep_ids(d, view.id + place, overlap_bits(d, view, box, place, count), out);
}

/// Pairs on their way to the caller's list. Left uninitialised: a small search would spend most of
/// its time clearing it.
struct PairBatch {
  std::array<std::uint32_t, batch + 2 * most_lanes> a;
  std::array<std::uint32_t, batch + 2 * most_lanes> b;
};

template <class D>
HWY_NOINLINE void flush(const PairBatch& from, std::size_t count, std::vector<IndexPair>& pairs) {
  const hn::RebindToUnsigned<D> du;
  alignas(32) std::array<std::byte, sizeof(PairBatch)> bytes;
  auto* words = reinterpret_cast<std::uint32_t*>(bytes.data());
  for (std::size_t k = 0; k < count; k += lanes<D>) {
    if constexpr (lanes<D> == 1) {
      words[2 * k] = from.a[k];
      words[2 * k + 1] = from.b[k];
    } else {
      hn::StoreInterleaved2(hn::LoadU(du, &from.a[k]), hn::LoadU(du, &from.b[k]), du,
                            words + 2 * k);
    }
  }
  const auto* first = reinterpret_cast<const IndexPair*>(bytes.data());
  pairs.insert(pairs.end(), first, first + count);
}

/// Adds the pairs of one box with one run to a batch of `count`, and returns the new count. Most
/// runs fill part of one vector, so an empty one is not worth a branch.
template <class D>
HWY_INLINE std::size_t pair_run(D d, const ColumnView& view, const BoxLanes<D>& box,
                                std::uint32_t id, Run run, PairBatch& out, std::size_t count,
                                std::vector<IndexPair>& pairs) {
  const hn::RebindToUnsigned<D> du;
  std::size_t place = run.begin;
  do {
    hn::StoreU(hn::Set(du, id), du, &out.a[count]);
    count += keep_overlaps(d, view, box, place, run.end, &out.b[count]);
    if (HWY_UNLIKELY(count > batch)) {
      flush<D>(out, count, pairs);
      count = 0;
    }
    place += lanes<D>;
  } while (HWY_UNLIKELY(place < run.end));
  return count;
}

/// The candidates of the box at a place of a grid.
struct Candidates {
  Run ahead;
  Run above;
};

HWY_INLINE Candidates candidates(const std::uint32_t* starts, std::ptrdiff_t row_length,
                                 std::ptrdiff_t cell, std::uint32_t place) {
  const std::uint32_t* here = starts + cell;
  return {{place + 1, here[GridFrame::reach + 1]},
          {here[row_length - GridFrame::reach], here[row_length + GridFrame::reach + 1]}};
}

/// How far a search of a grid has come.
struct Progress {
  std::uint32_t place;
  std::size_t count;  ///< of the batch
  std::uint64_t compared;
};

/// Goes on while both runs of a box fit a vector each, and the batch has room. Nearly all boxes of
/// a gas pass through here, and a loop without calls keeps its values in registers.
template <class D>
HWY_NOINLINE void pair_short_runs(const Grid& grid, std::uint32_t end, PairBatch& out,
                                  Progress& progress) {
  const D d;
  const hn::RebindToUnsigned<D> du;
  const ColumnView view(grid.columns);
  const std::uint32_t* cells = grid.cell.data();
  const std::uint32_t* starts = grid.start.data();
  const std::ptrdiff_t row_length = grid.frame.x.cells;
  std::size_t place = progress.place;
  std::size_t count = progress.count;
  std::uint64_t compared = 0;
  for (; place < end && count <= batch; ++place) {
    const auto [ahead, above] = candidates(starts, row_length, cells[place], place);
    const std::uint32_t ahead_count = ahead.end - ahead.begin;
    const std::uint32_t above_count = above.end - above.begin;
    if (HWY_UNLIKELY(ahead_count > lanes<D> || above_count > lanes<D>)) {
      break;
    }
    compared += ahead_count + above_count;
    const BoxLanes<D> box = repeat_box(d, view, place);
    const std::uint32_t ahead_bits = overlap_bits(d, view, box, place + 1, ahead_count);
    const std::uint32_t above_bits = overlap_bits<true>(d, view, box, above.begin, above_count);
    const auto id = hn::Set(du, view.id[place]);
    const std::size_t first = count;
    hn::StoreU(id, du, &out.a[first]);
    count += keep_ids(d, view.id + place + 1, ahead_bits, &out.b[count]);
    count += keep_ids(d, view.id + above.begin, above_bits, &out.b[count]);
    if (HWY_UNLIKELY(count - first > lanes<D>)) {
      hn::StoreU(id, du, &out.a[first + lanes<D>]);
    }
  }
  progress = {static_cast<std::uint32_t>(place), count, progress.compared + compared};
}

template <class D>
std::uint64_t pair_cells(const Grid& grid, Run places, std::vector<IndexPair>& pairs) {
  const D d;
  const ColumnView view(grid.columns);
  PairBatch out;
  Progress at{places.begin, 0, 0};
  while (at.place < places.end) {
    const auto [ahead, above] =
        candidates(grid.start.data(), grid.frame.x.cells, grid.cell[at.place], at.place);
    if (lanes<D> == most_lanes &&
        std::max(ahead.end - ahead.begin, above.end - above.begin) <= lanes<D>) {
      pair_short_runs<D>(grid, places.end, out, at);
    } else {
      const BoxLanes<D> box = repeat_box(d, view, at.place);
      at.count = pair_run(d, view, box, view.id[at.place], ahead, out, at.count, pairs);
      at.count = pair_run(d, view, box, view.id[at.place], above, out, at.count, pairs);
      at.compared += (ahead.end - ahead.begin) + (above.end - above.begin);
      ++at.place;
    }
    if (at.count > batch) {
      flush<D>(out, std::exchange(at.count, 0), pairs);
    }
  }
  flush<D>(out, at.count, pairs);
  return at.compared;
}

template <class D>
std::uint64_t pair_probes(const Columns& columns, std::span<const Probe> probes,
                          std::vector<IndexPair>& pairs) {
  const D d;
  const ColumnView view(columns);
  PairBatch out;
  std::size_t count = 0;
  std::uint64_t compared = 0;
  for (const Probe probe : probes) {
    compared += probe.run.end - probe.run.begin;
    count = pair_run(d, view, repeat_box(d, view, probe.place), view.id[probe.place], probe.run,
                     out, count, pairs);
  }
  flush<D>(out, count, pairs);
  return compared;
}

template <class D>
std::uint64_t collect(const Columns& columns, const Box& box, std::span<const Run> runs,
                      std::vector<std::uint32_t>& found) {
  const D d;
  const ColumnView view(columns);
  const BoxLanes<D> repeated{hn::Set(d, box.low_x), hn::Set(d, box.low_y), hn::Set(d, box.high_x),
                             hn::Set(d, box.high_y)};
  std::array<std::uint32_t, batch + most_lanes> out;
  std::size_t count = 0;
  std::uint64_t compared = 0;
  for (const Run run : runs) {
    compared += run.end - run.begin;
    for (std::size_t place = run.begin; place < run.end; place += lanes<D>) {
      count += keep_overlaps(d, view, repeated, place, run.end, &out[count]);
      if (HWY_UNLIKELY(count > batch)) {
        found.insert(found.end(), out.data(), out.data() + count);
        count = 0;
      }
    }
  }
  found.insert(found.end(), out.data(), out.data() + count);
  return compared;
}

template <class D>
struct SpreadLanes {
  hn::Vec<D> first;
  hn::Vec<D> last;
  hn::Vec<D> longest;
};

template <class D>
HWY_INLINE void widen(SpreadLanes<D>& spread, hn::Vec<D> low, hn::Vec<D> high) {
  spread.first = hn::Min(spread.first, low);
  spread.last = hn::Max(spread.last, low);
  spread.longest = hn::Max(spread.longest, hn::Sub(high, low));
}

template <class D>
HWY_INLINE Spread over_lanes(D d, const SpreadLanes<D>& spread) {
  return {hn::GetLane(hn::MinOfLanes(d, spread.first)), hn::GetLane(hn::MaxOfLanes(d, spread.last)),
          hn::GetLane(hn::MaxOfLanes(d, spread.longest))};
}

template <class D>
std::array<Spread, 2> measure(std::span<const Box> boxes) {
  if (lanes<D> != 1 && boxes.size() < lanes<D>) {
    return measure<OneLane>(boxes);
  }
  const D d;
  SpreadLanes<D> x{hn::Set(d, boxes[0].low_x), hn::Set(d, boxes[0].low_x), hn::Zero(d)};
  SpreadLanes<D> y{hn::Set(d, boxes[0].low_y), hn::Set(d, boxes[0].low_y), hn::Zero(d)};
  for (std::size_t k = 0; k < boxes.size(); k += lanes<D>) {
    // The last vector steps back to end with the list.
    const BoxLanes<D> box = load_boxes(d, &boxes[std::min(k, boxes.size() - lanes<D>)]);
    widen(x, box.low_x, box.high_x);
    widen(y, box.low_y, box.high_y);
  }
  return {over_lanes(d, x), over_lanes(d, y)};
}

/// `GridAxis::cell` in each lane.
template <class D>
HWY_INLINE auto cell_along(D d, const GridAxis& axis, hn::Vec<D> x) {
  const auto exact = hn::Mul(hn::Sub(x, hn::Set(d, axis.origin)), hn::Set(d, axis.cells_per_unit));
  const auto clamped =
      hn::Min(hn::Max(exact, hn::Set(d, -1.0F)), hn::Set(d, static_cast<float>(axis.cells)));
  return hn::ConvertTo(hn::RebindToSigned<D>(), clamped);
}

template <class D>
void locate(std::span<const Box> boxes, const GridFrame& frame, std::uint32_t* cells) {
  if (lanes<D> != 1 && boxes.size() < lanes<D>) {
    locate<OneLane>(boxes, frame, cells);
    return;
  }
  const D d;
  const hn::RebindToSigned<D> di;
  const hn::RebindToUnsigned<D> du;
  const GridAxis x = frame.x;
  const GridAxis y = frame.y;
  const auto misfit_cell = hn::Set(du, frame.misfit_cell());
  for (std::size_t next = 0; next < boxes.size(); next += lanes<D>) {
    const std::size_t k = std::min(next, boxes.size() - lanes<D>);
    const BoxLanes<D> box = load_boxes(d, &boxes[k]);
    const auto column = cell_along(d, x, box.low_x);
    const auto row = cell_along(d, y, box.low_y);
    // A box fits if none of its margins is negative.
    const auto inside = hn::Or(hn::Or(column, hn::Sub(hn::Set(di, x.cells - 1), column)),
                               hn::Or(row, hn::Sub(hn::Set(di, y.cells - 1), row)));
    const auto spare_columns =
        hn::Sub(hn::Add(column, hn::Set(di, GridFrame::reach)), cell_along(d, x, box.high_x));
    const auto spare_rows = hn::Sub(hn::Add(row, hn::Set(di, 1)), cell_along(d, y, box.high_y));
    const auto misfit = hn::Lt(hn::Or(inside, hn::Or(spare_columns, spare_rows)), hn::Zero(di));
    const auto cell =
        hn::Add(hn::Mul(hn::BitCast(du, row), hn::Set(du, x.cells)), hn::BitCast(du, column));
    hn::StoreU(hn::IfThenElse(hn::RebindMask(du, misfit), misfit_cell, cell), du, cells + k);
  }
}

template <class D>
constexpr Kernels kernels{measure<D>, locate<D>, pair_cells<D>, pair_probes<D>, collect<D>};

const Kernels* vector_kernels() { return &kernels<AllLanes>; }

#if HWY_TARGET == HWY_STATIC_TARGET
const Kernels* scalar_kernels() { return &kernels<OneLane>; }
#endif

}  // namespace invar2d::detail::indexes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail::indexes {

HWY_EXPORT(vector_kernels);

const Kernels& kernels_for(bool simd) {
  return simd ? *HWY_DYNAMIC_DISPATCH(vector_kernels)() : *HWY_STATIC_DISPATCH(scalar_kernels)();
}

}  // namespace invar2d::detail::indexes
#endif
