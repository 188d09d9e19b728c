#include "laws/near_pairs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "math/prefetch.hpp"

namespace invar2d::detail::laws {
namespace {

/// The median of a sample, which neither tall walls nor level lines change.
double usual_height(std::span<const NearPairs::Item> items) {
  std::array<double, 31> heights{};
  const std::size_t count = std::min(heights.size(), items.size());
  for (std::size_t k = 0; k < count; ++k) {
    const Box& box = items[k * items.size() / count].box;
    heights[k] = std::max(box.high.y - box.low.y, 0.25 * (box.high.x - box.low.x));
  }
  std::nth_element(heights.begin(), heights.begin() + count / 2, heights.begin() + count);
  return heights[count / 2];
}

}  // namespace

/// Each box starts within the torus, and has a copy one lap back for each seam that it crosses.
void NearPairs::add_images(V2 period) {
  for (std::size_t k = 0, count = items.size(); k < count; ++k) {
    const V2 low = items[k].box.low;
    items[k].box = items[k].box.moved(
        {-period.x * std::floor(low.x / period.x), -period.y * std::floor(low.y / period.y)});
    const Item item = items[k];
    const bool across = item.box.high.x >= period.x;
    const bool up = item.box.high.y >= period.y;
    for (const auto& [crosses, lap] :
         {std::pair{across, V2{period.x, 0}}, {up, {0, period.y}}, {across && up, period}}) {
      if (crosses) {
        items.push_back({item.box.moved(-lap), item.body, item.wanted});
      }
    }
  }
}

/// Bands repeat, so that a body far from the rest takes no room.
inline std::size_t NearPairs::band_at(double y) const {
  const double place = (y - bottom_) * per_height_ + 0x1p40;
  return static_cast<std::size_t>(
      static_cast<std::int64_t>(std::min(std::max(0.0, place), 0x1p50)));
}

void NearPairs::fill_bands() {
  // Whether a box reaches a second band is a toss-up, so `visit` is told that, and not branched to.
  const auto for_each_band = [&](const Bands& span, const auto& visit) {
    visit(span.first, true);
    visit((span.first + 1) & (bands_ - 1), span.more > 0);
    for (std::size_t band = 2; band <= span.more; ++band) {
      visit((span.first + band) & (bands_ - 1), true);
    }
  };
  // Each band has a spare place after its end.
  band_ends_.assign(bands_ + 1, 1);
  spans_.resize(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::size_t first = band_at(items[k].box.low.y);
    spans_[k] = {
        static_cast<std::uint16_t>(first & (bands_ - 1)),
        static_cast<std::uint16_t>(std::min(band_at(items[k].box.high.y) - first, bands_ - 1))};
    for_each_band(spans_[k],
                  [&](std::size_t band, bool reaches) { band_ends_[band + 1] += reaches ? 1 : 0; });
  }
  std::partial_sum(band_ends_.begin(), band_ends_.end(), band_ends_.begin());
  entries_.resize(band_ends_.back());
  for (std::uint32_t k = 0; k < spans_.size(); ++k) {
    for_each_band(spans_[k], [&](std::size_t band, bool reaches) {
      entries_[band_ends_[band]] = k;
      band_ends_[band] += reaches ? 1 : 0;
    });
  }
}

/// By counting into narrow columns, after which next to nothing is out of order.
void NearPairs::sort_band(std::span<const std::uint32_t> band, double left, double width) {
  const std::size_t columns = 3 * band.size();
  const auto last_column = static_cast<double>(columns - 1);
  const double per_width = last_column / width;
  const auto column_of = [&](const Item& item) {
    const double place = (item.box.low.x - left) * per_width;
    return static_cast<std::uint32_t>(place < last_column ? place : last_column);
  };
  column_ends_.assign(columns + 1, 0);
  columns_.resize(band.size());
  for (std::size_t k = 0; k < band.size(); ++k) {
    constexpr std::size_t ahead = 16;
    const Item& soon = items[band[std::min(k + ahead, band.size() - 1)]];
    prefetch_line(&soon.box);
    prefetch_line(&soon.wanted);
    columns_[k] = column_of(items[band[k]]);
    ++column_ends_[columns_[k] + 1];
  }
  std::partial_sum(column_ends_.begin(), column_ends_.end(), column_ends_.begin());
  sorted_.resize(band.size());
  for (std::size_t k = 0; k < band.size(); ++k) {
    sorted_[column_ends_[columns_[k]]++] = items[band[k]];
  }
  const auto is_left_of = [](const Item& p, const Item& q) { return p.box.low.x < q.box.low.x; };
  const auto first = sorted_.begin();
  for (auto each = first;
       (each = std::is_sorted_until(each, sorted_.end(), is_left_of)) != sorted_.end();) {
    const std::uint32_t column = column_of(*each);
    each = first + column_ends_[column];
    std::sort(column == 0 ? first : first + column_ends_[column - 1], each, is_left_of);
  }
}

/// A pair is listed in the band in which the higher of its boxes starts.
void NearPairs::sweep_band(std::size_t index) {
  // Whether two neighbours meet is a toss-up, so a few are tried together, with no branch.
  constexpr std::size_t together = 4;
  const std::size_t count = sorted_.size();
  sorted_.resize(count + together);  // empty boxes, which start right of all
  std::size_t met = found_;
  for (std::uint32_t first = 0; first < count; ++first) {
    if (pairs_.size() < met + count + together) {
      pairs_.resize(2 * (met + count + together));
    }
    const Box p = sorted_[first].box;
    const Item* const sorted = sorted_.data();
    auto* const pairs = pairs_.data();
    std::uint32_t next = first + 1;
    do {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < together; ++k, ++next) {
        const Box& q = sorted[next].box;
        pairs[met] = {first, next};
        met += static_cast<unsigned>(q.low.x <= p.high.x) &
               static_cast<unsigned>(std::max(p.low.y, q.low.y) <= std::min(p.high.y, q.high.y));
      }
    } while (sorted[next - 1].box.low.x <= p.high.x);
  }
  std::size_t found = found_;
  for (std::size_t k = found; k < met; ++k) {
    const Item& p = sorted_[pairs_[k].first];
    const Item& q = sorted_[pairs_[k].second];
    const std::size_t band = band_at(std::max(p.box.low.y, q.box.low.y)) & (bands_ - 1);
    pairs_[found] = {p.body, q.body};
    found += static_cast<unsigned>(band == index) & static_cast<unsigned>(p.body != q.body) &
             (static_cast<unsigned>(p.wanted) | static_cast<unsigned>(q.wanted));
  }
  found_ = found;
}

std::span<const std::pair<std::uint32_t, std::uint32_t>> NearPairs::find(V2 period) {
  found_ = 0;
  std::erase_if(items, [](const Item& item) {
    return !std::isfinite((item.box.high.x - item.box.low.x) + (item.box.high.y - item.box.low.y));
  });
  if (items.size() < 2) {
    return {};
  }
  if (period != V2{}) {
    add_images(period);
  }

  Box all;
  for (const Item& item : items) {
    all.add(item.box.low);
  }
  bottom_ = items.front().box.low.y;
  per_height_ = 1 / (3 * usual_height(items));
  for (bands_ = 1; bands_ * bands_ < items.size() && items.size() > 32;) {
    bands_ *= 2;
  }

  fill_bands();
  for (std::size_t band = 0, begin = 1; band < bands_; begin = band_ends_[band++] + 1) {
    if (const std::size_t count = band_ends_[band] - begin; count > 1) {
      sort_band({&entries_[begin], count}, all.low.x, all.high.x - all.low.x);
      sweep_band(band);
    }
  }
  return std::span(pairs_).first(found_);
}

void Stencil::reset(double margin, V2 period) {
  const auto divide = [&](double lap, std::int64_t& count) {
    count = side;
    while (lap != 0 && count > 1 && lap < 2 * margin * static_cast<double>(count)) {
      count /= 2;
    }
    return lap != 0 ? static_cast<double>(count) / lap : 0.5 / margin;
  };
  per_cell_ = {divide(period.x, columns_), divide(period.y, rows_)};
  // A quarter of a cell more, for the rounding of `cell_at`.
  margin_ = margin + 0.25 / std::min(per_cell_.x, per_cell_.y);
  cells_.assign(side * side, 0);
}

void Stencil::mark(const Box& box) {
  const Box wide = box.grown(margin_);
  const std::int64_t left = cell_at(wide.low.x * per_cell_.x);
  const std::int64_t right = std::min(cell_at(wide.high.x * per_cell_.x), left + columns_ - 1);
  const std::int64_t bottom = cell_at(wide.low.y * per_cell_.y);
  const std::int64_t top = std::min(cell_at(wide.high.y * per_cell_.y), bottom + rows_ - 1);
  const std::int64_t columns = columns_;
  for (std::int64_t row = bottom; row <= top; ++row) {
    std::uint8_t* const cells = &cells_[wrapped(row, rows_) * side];
    for (std::int64_t column = left; column <= right; ++column) {
      cells[wrapped(column, columns)] = 1;
    }
  }
}

}  // namespace invar2d::detail::laws
