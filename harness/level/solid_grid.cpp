#include "level/solid_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "level/cutting.hpp"
#include "level/welding.hpp"

namespace invar2d::harness::levels {
namespace {

/// The drawings that cells come to hold, each with a number, as tiles are laid over each other.
class Mixes {
 public:
  static constexpr std::uint32_t empty = 0;
  static constexpr std::uint32_t full = 1;

  std::uint32_t number_of(Drawing drawing, Effort& effort) {
    std::sort(drawing.begin(), drawing.end());
    drawing.erase(std::unique(drawing.begin(), drawing.end()), drawing.end());
    for (const Stroke& stroke : drawing) {
      effort.spend(static_cast<double>(stroke.points.size() + 4));
    }
    if (fills_cell(drawing)) {
      return full;
    }
    const auto [found, is_new] = numbers_.try_emplace(std::move(drawing), drawings_.size());
    if (is_new) {
      drawings_.push_back(&found->first);
    }
    return found->second;
  }

  std::uint32_t mixed(std::uint32_t below, std::uint32_t above, Effort& effort) {
    if (below == empty || above == full || below == full || below == above) {
      return below == full ? full : above;
    }
    const auto [found, is_new] = mixed_.try_emplace(std::uint64_t{below} << 32U | above);
    if (is_new) {
      Drawing both = *drawings_[below];
      both.insert(both.end(), drawings_[above]->begin(), drawings_[above]->end());
      found->second = number_of(std::move(both), effort);
    }
    return found->second;
  }

  [[nodiscard]] std::size_t count() const { return drawings_.size(); }
  [[nodiscard]] const Drawing& drawing(std::uint32_t number) const { return *drawings_[number]; }

 private:
  std::map<Drawing, std::uint32_t> numbers_;
  std::vector<const Drawing*> drawings_{nullptr, nullptr};
  std::unordered_map<std::uint64_t, std::uint32_t> mixed_;
};

/// What one tile of a layer, flipped one way, puts into its cell and those around.
struct Stamp {
  struct Print {
    std::int64_t column = 0;
    std::int64_t row = 0;
    std::uint32_t mix = 0;
  };
  std::vector<Print> prints;
  CellBlock used;  ///< around its cells in the layer
  double uses = 0;
  bool is_solid = false;
};

/// A layer's place on the grid.
struct LaidLayer {
  const Layer* layer = nullptr;
  std::int64_t stride = 1;  ///< cells of the grid to one of its own
  std::int64_t column = 0;
  std::int64_t row = 0;
  Vec2 shift{0, 0};  ///< what is left of its offset
  std::map<std::uint32_t, Stamp> stamps;

  [[nodiscard]] CellBlock on_grid(const CellBlock& own) const {
    return {column + stride * own.column, row + stride * own.row, stride * own.columns,
            stride * own.rows};
  }
};

LaidLayer lay(const Layer& layer, const Vec2& cell_size) {
  constexpr double coarsest = 64;
  const double stride = layer.cell_size.x() / cell_size.x();
  if (stride != std::floor(stride) || stride > coarsest) {
    layer.origin.fail(
        fmt::format("has cells of {} pixels, which do not fit those of {} in another layer",
                    layer.cell_size.x(), cell_size.x()));
  }
  const Vec2 cells(std::round(layer.offset.x() / cell_size.x()),
                   std::round(layer.offset.y() / cell_size.y()));
  const CellBlock extent = layer.extent();
  const Vec2 first(static_cast<double>(extent.column), static_cast<double>(extent.row));
  if ((first + cells).cwiseAbs().maxCoeff() > farthest_cell) {
    layer.origin.fail(fmt::format("is offset to more than {} tiles away", farthest_cell));
  }
  return {&layer, static_cast<std::int64_t>(stride), static_cast<std::int64_t>(cells.x()),
          static_cast<std::int64_t>(cells.y()), layer.offset - cells.cwiseProduct(cell_size)};
}

/// From the top left of its cell. A picture stands on the bottom left.
Drawing drawing_of(const Tile* tile, std::uint32_t placed, const Vec2& cell_size) {
  Drawing drawing;
  if (tile != nullptr) {
    const Vec2 size = tile->fits_cell || tile->size.minCoeff() <= 0 ? cell_size : tile->size;
    const Vec2 shown = (placed & flip::diagonal) != 0 ? Vec2(size.y(), size.x()) : size;
    const TileView view(*tile, size, placed);
    for (const DrawnShape& shape : tile->shapes) {
      Stroke stroke = stroke_of(shape);
      for (Vec2& point : stroke.points) {
        point = view(point) + Vec2(shown.x() / 2, cell_size.y() - shown.y() / 2);
      }
      if (!stroke.points.empty()) {
        drawing.push_back(std::move(stroke));
      }
    }
  }
  return drawing;
}

class GridMaker {
 public:
  GridMaker(const Level& level, const Choice& choice) : level_(level), choice_(choice) {
    cell_size_ = choice.tile_layers[0]->cell_size;
    for (const Layer* layer : choice.tile_layers) {
      cell_size_ = cell_size_.cwiseMin(layer->cell_size);
    }
    for (const Layer* layer : choice.tile_layers) {
      layers_.push_back(lay(*layer, cell_size_));
      extent_.cover(layers_.back().on_grid(layer->extent()));
      extent_.check_size(layer->origin);
    }
  }

  SolidGrid make(bool may_grow) {
    find_tiles();
    carve_stamps();
    if (may_grow) {
      grow();
    }
    grid_.map = {cell_size_.x(), cell_size_.y(),  extent_.column,
                 extent_.row,    extent_.columns, extent_.rows};
    const auto cells = static_cast<std::size_t>(extent_.columns * extent_.rows);
    grid_.map.cells.resize(cells);
    placed_.resize(cells);
    cell_mixes_.resize(mixes_.count() > 2 ? cells : 0);
    for (const LaidLayer& laid : layers_) {
      laid.layer->read_tiles([&](const TileRun& run) { print(laid, run); });
    }
    grid_.drawings.placed =
        static_cast<std::uint64_t>(std::count(placed_.begin(), placed_.end(), true));
    number_kinds();
    return std::move(grid_);
  }

 private:
  void find_tiles() {
    constexpr std::size_t most_stamps = 1'000'000;
    for (LaidLayer& laid : layers_) {
      laid.layer->read_tiles([&](const TileRun& run) {
        Stamp& stamp = laid.stamps[run.tile];
        stamp.used.cover({run.column, run.row, run.length, 1});
        stamp.uses += static_cast<double>(run.length);
        if (laid.stamps.size() > most_stamps) {
          laid.layer->origin.fail(fmt::format("has more than {} different tiles", most_stamps));
        }
      });
      for (auto& [placed, stamp] : laid.stamps) {
        grid_.ids.insert(placed & tile_id_bits);
        stamp.is_solid = is_solid(level_, choice_, placed & tile_id_bits);
      }
    }
  }

  void carve_stamps() {
    std::vector<Drawing> drawings;
    for (const LaidLayer& laid : layers_) {
      for (const auto& [placed, stamp] : laid.stamps) {
        const Tile* tile = stamp.is_solid ? level_.tile(placed & tile_id_bits) : nullptr;
        drawings.push_back(drawing_of(tile, placed, laid.layer->cell_size));
        for (const Stroke& stroke : drawings.back()) {
          effort_.spend(static_cast<double>(stroke.points.size()));
        }
      }
    }
    weld(drawings, cell_size_, effort_);
    auto drawing = drawings.begin();
    for (LaidLayer& laid : layers_) {
      const std::vector<Stamp::Print> whole_cell =
          prints_of({stroke_of({.size = laid.layer->cell_size})}, laid.shift);
      for (auto& [placed, stamp] : laid.stamps) {
        if (stamp.is_solid) {
          stamp.prints = drawing->empty() ? whole_cell : prints_of(*drawing, laid.shift);
          effort_.spend(static_cast<double>(stamp.prints.size()) * std::max(stamp.uses / 32, 1.0));
        }
        ++drawing;
      }
    }
  }

  std::vector<Stamp::Print> prints_of(const Drawing& drawing, const Vec2& shift) {
    std::map<std::pair<std::int64_t, std::int64_t>, Drawing> cells;
    for (Stroke stroke : drawing) {
      for (Vec2& point : stroke.points) {
        point += shift;
      }
      cut_into_cells(stroke, cell_size_, effort_,
                     [&](std::int64_t column, std::int64_t row, Stroke piece) {
                       if (has_shape(piece)) {
                         cells[{column, row}].push_back(std::move(piece));
                       }
                     });
    }
    std::vector<Stamp::Print> prints;
    prints.reserve(cells.size());
    for (auto& [cell, pieces] : cells) {
      prints.push_back({cell.first, cell.second, mixes_.number_of(std::move(pieces), effort_)});
    }
    return prints;
  }

  void grow() {
    for (const LaidLayer& laid : layers_) {
      for (const auto& [placed, stamp] : laid.stamps) {
        const CellBlock used = laid.on_grid(stamp.used);
        for (const Stamp::Print& print : stamp.prints) {
          extent_.cover({used.column + print.column, used.row + print.row,
                         used.columns - laid.stride + 1, used.rows - laid.stride + 1});
        }
      }
      extent_.check_size(laid.layer->origin);
    }
  }

  /// Nothing for a cell beyond the grid.
  [[nodiscard]] std::optional<std::size_t> index_of(std::int64_t column, std::int64_t row) const {
    column -= extent_.column;
    row -= extent_.row;
    const bool is_within =
        column >= 0 && column < extent_.columns && row >= 0 && row < extent_.rows;
    return is_within ? std::optional(static_cast<std::size_t>(row * extent_.columns + column))
                     : std::nullopt;
  }

  void print(const LaidLayer& laid, const TileRun& run) {
    const Stamp& stamp = laid.stamps.at(run.tile);
    const CellBlock cells = laid.on_grid({run.column, run.row, run.length, 1});
    for (std::int64_t k = 0; stamp.is_solid && k < cells.columns * cells.rows; ++k) {
      placed_[index_of(cells.column + k % cells.columns, cells.row + k / cells.columns)
                  .value_or(0)] = true;
    }
    for (const Stamp::Print& each : stamp.prints) {
      for (std::int64_t k = 0; k < cells.columns; k += laid.stride) {
        if (const std::optional<std::size_t> cell =
                index_of(cells.column + k + each.column, cells.row + each.row)) {
          grid_.map.cells[*cell] = true;
          if (!cell_mixes_.empty()) {
            cell_mixes_[*cell] = mixes_.mixed(cell_mixes_[*cell], each.mix, effort_);
          }
        }
      }
    }
  }

  void number_kinds() {
    std::vector<Drawing>& kinds = grid_.drawings.kinds;
    std::vector<std::uint16_t> kind_of_mix(mixes_.count());
    std::vector<std::uint16_t> cell_kinds(cell_mixes_.size());
    for (std::size_t cell = 0; cell < cell_mixes_.size(); ++cell) {
      const std::uint32_t mix = cell_mixes_[cell];
      if (mix > Mixes::full && kind_of_mix[mix] == 0) {
        if (kinds.size() == max_tile_kinds) {
          throw Error(fmt::format("its cells have more than the limit of {} different shapes",
                                  max_tile_kinds));
        }
        kinds.push_back(mixes_.drawing(mix));
        kind_of_mix[mix] = static_cast<std::uint16_t>(kinds.size());
      }
      cell_kinds[cell] = kind_of_mix[mix];
    }
    if (!kinds.empty()) {
      grid_.map.cell_kinds = std::move(cell_kinds);
    }
  }

  const Level& level_;
  const Choice& choice_;
  Vec2 cell_size_;
  std::vector<LaidLayer> layers_;
  CellBlock extent_;
  Effort effort_;
  Mixes mixes_;
  std::vector<bool> placed_;
  std::vector<std::uint32_t> cell_mixes_;  ///< empty if all cells are empty or full
  SolidGrid grid_;
};

}  // namespace

SolidGrid solid_grid_of(const Level& level, const Choice& choice, bool may_grow) {
  try {
    return GridMaker(level, choice).make(may_grow);
  } catch (const Error& error) {
    choice.tile_layers[0]->origin.fail(std::string(": ") + error.what());
  }
}

TileKind tile_kind_of(const Drawing& drawing, const Vec2& tile_size) {
  std::vector<Part> parts;
  for (Stroke stroke : drawing) {
    for (Vec2& point : stroke.points) {
      point = point.cwiseProduct(tile_size);
    }
    parts.push_back({shape_of(stroke)});
  }
  return {parts.size() == 1 ? parts[0].shape : Shape::compound(parts)};
}

}  // namespace invar2d::harness::levels
