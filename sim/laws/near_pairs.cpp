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
  return static_cast<std::size_t>(place > 0 ? std::min(place, 0x1p50) : 0);
}

/// Into about as many columns as there are boxes, each of which is then quick to sort.
void NearPairs::sort_by_left() {
  const auto left_of = [](const Item& item) { return item.box.low.x; };
  const auto [first, last] = std::ranges::minmax_element(items, {}, left_of);
  const double left = left_of(*first);
  const auto columns = static_cast<double>(items.size());
  const double per_width = columns / (left_of(*last) - left);
  const auto column_of = [&](const Item& item) {
    const double place = (left_of(item) - left) * per_width;
    return static_cast<std::uint32_t>(place < columns ? place : columns);
  };
  ends_.assign(items.size() + 2, 0);
  for (const Item& item : items) {
    ++ends_[column_of(item) + 1];
  }
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  sorted_.resize(items.size());
  for (const Item& item : items) {
    sorted_[ends_[column_of(item)]++] = item;
  }
  items.swap(sorted_);
  for (std::size_t column = 0, begin = 0; begin < items.size(); begin = ends_[column++]) {
    if (ends_[column] - begin > 1) {
      std::ranges::sort(std::span(items).subspan(begin, ends_[column] - begin), {}, left_of);
    }
  }
}

void NearPairs::sweep(std::span<Entry> band, std::size_t index) {
  for (std::size_t first = 0; first < band.size(); ++first) {
    const Item& p = items[band[first].item];
    for (std::size_t k = first + 1; k < band.size() && band[k].low_x <= p.box.high.x; ++k) {
      const Item& q = items[band[k].item];
      if (p.box.low.y <= q.box.high.y && q.box.low.y <= p.box.high.y && (p.wanted || q.wanted) &&
          p.body != q.body &&
          (band_at(std::max(p.box.low.y, q.box.low.y)) & (bands_ - 1)) == index) {
        pairs_.emplace_back(p.body, q.body);
      }
    }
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
  sort_by_left();
  // The harmonic mean, which a few tall walls do not change.
  double flatness = 0;
  for (const Item& item : items) {
    flatness += 1 / std::max(item.box.high.y - item.box.low.y, 1e-9 * std::abs(item.box.low.y));
  }
  bottom_ = items.front().box.low.y;
  per_height_ = flatness / (3 * static_cast<double>(items.size()));
  for (bands_ = 1; bands_ * bands_ < items.size() && items.size() > 32;) {
    bands_ *= 2;
  }

  const auto for_each_entry = [&](const auto& visit) {
    for (std::uint32_t index = 0; index < items.size(); ++index) {
      const std::size_t first = band_at(items[index].box.low.y);
      const std::size_t last = std::min(band_at(items[index].box.high.y), first + bands_ - 1);
      for (std::size_t band = first; band <= last; ++band) {
        visit(band & (bands_ - 1), index);
      }
    }
  };
  ends_.assign(bands_ + 1, 0);
  for_each_entry([&](std::size_t band, std::uint32_t /*index*/) { ++ends_[band + 1]; });
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  entries_.resize(ends_.back());
  for_each_entry([&](std::size_t band, std::uint32_t index) {
    entries_[ends_[band]++] = {items[index].box.low.x, index};
  });
  for (std::size_t band = 0, begin = 0; band < bands_; begin = ends_[band++]) {
    sweep(std::span(entries_).subspan(begin, ends_[band] - begin), band);
  }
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
