#pragma once

#include <span>
#include <vector>

#include "laws/box.hpp"

namespace invar2d::detail::laws {

/// The checker's own broad phase: it sorts boxes into level bands, and sweeps along each.
class NearPairs {
 public:
  struct Item {
    Box box;
    std::uint32_t body = 0;
    bool wanted = false;
  };

  /// Filled by the caller.
  std::vector<Item> items;

  /// The pairs of bodies whose boxes meet, of which at least one is wanted; some may come twice.
  /// `period` is the size of a torus, or zero.
  std::span<const std::pair<std::uint32_t, std::uint32_t>> find(V2 period);
  /// How many boxes that put into bands.
  [[nodiscard]] std::size_t work() const { return entries_.size(); }

 private:
  /// Those that an item lies in. There are at most 2¹⁶, the root of the most items.
  struct Bands {
    std::uint16_t first = 0;
    std::uint16_t more = 0;
  };

  void add_images(V2 period);
  void fill_bands();
  void sort_band(std::span<const std::uint32_t> band, double left, double width);
  void sweep_band(std::size_t index);
  [[nodiscard]] std::size_t band_at(double y) const;

  double bottom_ = 0;
  double per_height_ = 0;
  std::size_t bands_ = 1;
  std::vector<Bands> spans_;            ///< by item
  std::vector<std::uint32_t> entries_;  ///< the items, band by band
  std::vector<std::uint32_t> band_ends_;
  std::vector<Item> sorted_;            ///< one band, from left to right
  std::vector<std::uint32_t> columns_;  ///< of that band's entries
  std::vector<std::uint32_t> column_ends_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;  ///< and room for more
  std::size_t found_ = 0;
};

/// Marks where a few boxes lie, so that most bodies of a large world can be passed over at a
/// glance.
class Stencil {
 public:
  /// For bodies that reach no farther than `margin` from their centres.
  void reset(double margin, V2 period);
  void mark(const Box& box);
  [[nodiscard]] bool is_marked(V2 centre) const {
    return cells_[wrapped(cell_at(centre.y * per_cell_.y), rows_) * side +
                  wrapped(cell_at(centre.x * per_cell_.x), columns_)] != 0;
  }

 private:
  static constexpr std::int64_t side = 256;

  static std::int64_t cell_at(double place) {
    constexpr double farthest = 1e15;
    return static_cast<std::int64_t>((place > -farthest ? std::min(place, farthest) : -farthest) +
                                     0x1p50);
  }
  static std::size_t wrapped(std::int64_t cell, std::int64_t count) {
    return static_cast<std::size_t>(cell & (count - 1));
  }

  double margin_ = 0;
  V2 per_cell_;
  std::int64_t columns_ = side;  ///< powers of two
  std::int64_t rows_ = side;
  std::vector<std::uint8_t> cells_;
};

}  // namespace invar2d::detail::laws
