#include "laws/near_pairs.hpp"

#include <cmath>
#include <numeric>

namespace invar2d::detail::laws {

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

void NearPairs::sweep(std::span<const Item> band, std::size_t index) {
  for (std::size_t first = 0; first < band.size(); ++first) {
    const Box& p = band[first].box;
    for (std::size_t k = first + 1; k < band.size() && band[k].box.low.x <= p.high.x; ++k) {
      const Box& q = band[k].box;
      const double bottom = std::max(p.low.y, q.low.y);
      if (bottom <= std::min(p.high.y, q.high.y) && (band[first].wanted || band[k].wanted) &&
          band[first].body != band[k].body && (band_at(bottom) & (bands_ - 1)) == index) {
        pairs_.emplace_back(band[first].body, band[k].body);
      }
    }
  }
}

/// Into cells, of which each band has a row, so that next to nothing is left to sort.
void NearPairs::sweep_bands(double left, double width) {
  const std::size_t columns = 2 * items.size() / bands_;
  const auto last_column = static_cast<double>(columns - 1);
  const double per_width = last_column / width;
  const auto column_of = [&](const Item& item) {
    const double place = (item.box.low.x - left) * per_width;
    return static_cast<std::uint32_t>(place < last_column ? place : last_column);
  };
  // Whether a box reaches a second band is a toss-up, so that is worked out with no branch.
  spans_.resize(2 * items.size());
  std::size_t count = 0;
  for (std::uint32_t k = 0; k < items.size(); ++k) {
    const std::size_t first = band_at(items[k].box.low.y);
    const std::size_t more = std::min(band_at(items[k].box.high.y) - first, bands_ - 1);
    const auto in_band = [&, column = column_of(items[k])](std::size_t band) {
      return Span{static_cast<std::uint32_t>((band & (bands_ - 1)) * columns + column), k};
    };
    spans_[count] = in_band(first);
    spans_[count + 1] = in_band(first + 1);
    if (more > 1) {
      spans_.resize(spans_.size() + more);
      for (std::size_t band = 2; band <= more; ++band) {
        spans_[count + band] = in_band(first + band);
      }
    }
    count += 1 + more;
  }
  const std::span<const Span> spans(spans_.data(), count);
  ends_.assign(bands_ * columns + 1, 0);
  for (const Span& span : spans) {
    ++ends_[span.cell + 1];
  }
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  entries_.resize(count);
  for (const Span& span : spans) {
    entries_[ends_[span.cell]++] = items[span.item];
  }

  const auto is_left_of = [](const Item& p, const Item& q) { return p.box.low.x < q.box.low.x; };
  for (std::size_t band = 0, begin = 0; band < bands_; begin = ends_[++band * columns - 1]) {
    const std::uint32_t* const row = &ends_[band * columns];
    const auto first = entries_.begin() + static_cast<std::ptrdiff_t>(begin);
    const auto last = entries_.begin() + row[columns - 1];
    for (auto each = first; (each = std::is_sorted_until(each, last, is_left_of)) != last;) {
      const std::uint32_t column = column_of(*each);
      each = entries_.begin() + row[column];
      std::sort(column == 0 ? first : entries_.begin() + row[column - 1], each, is_left_of);
    }
    sweep({first, last}, band);
  }
}

std::span<const std::pair<std::uint32_t, std::uint32_t>> NearPairs::find(V2 period) {
  pairs_.clear();
  std::erase_if(items, [](const Item& item) {
    return !std::isfinite((item.box.high.x - item.box.low.x) + (item.box.high.y - item.box.low.y));
  });
  if (items.size() < 2) {
    return pairs_;
  }
  if (period != V2{}) {
    add_images(period);
  }

  // The harmonic mean, which a few tall walls do not change.
  double flatness = 0;
  Box all;
  for (const Item& item : items) {
    all.add(item.box.low);
    flatness += 1 / std::max(item.box.high.y - item.box.low.y, 1e-9 * std::abs(item.box.low.y));
  }
  bottom_ = items.front().box.low.y;
  per_height_ = flatness / (3 * static_cast<double>(items.size()));
  for (bands_ = 1; bands_ * bands_ < items.size() && items.size() > 32;) {
    bands_ *= 2;
  }

  sweep_bands(all.low.x, all.high.x - all.low.x);
  return pairs_;
}

void Stencil::reset(double margin, V2 period) {
  margin_ = margin;
  const auto divide = [&](double lap, std::int64_t& count) {
    count = side;
    while (lap != 0 && count > 1 && lap < 2 * margin * static_cast<double>(count)) {
      count /= 2;
    }
    return lap != 0 ? static_cast<double>(count) / lap : 0.5 / margin;
  };
  per_cell_ = {divide(period.x, columns_), divide(period.y, rows_)};
  cells_.assign(side * side, false);
}

void Stencil::mark(const Box& box) {
  // A quarter of a cell more, for the rounding of `cell_at`.
  const Box wide = box.grown(margin_ + 0.25 / std::min(per_cell_.x, per_cell_.y));
  const std::int64_t left = cell_at(wide.low.x * per_cell_.x);
  const std::int64_t right = std::min(cell_at(wide.high.x * per_cell_.x), left + columns_ - 1);
  const std::int64_t bottom = cell_at(wide.low.y * per_cell_.y);
  const std::int64_t top = std::min(cell_at(wide.high.y * per_cell_.y), bottom + rows_ - 1);
  for (std::int64_t row = bottom; row <= top; ++row) {
    for (std::int64_t column = left; column <= right; ++column) {
      cells_[wrapped(row, rows_) * side + wrapped(column, columns_)] = true;
    }
  }
}

}  // namespace invar2d::detail::laws
