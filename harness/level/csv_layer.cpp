#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/readers.hpp"
#include "level/tile_data.hpp"

namespace invar2d::harness::levels {
namespace {

/// Cuts off the text up to a separator, and that too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

class CsvGrid {
 public:
  CsvGrid(std::string text, std::string file) : text_(std::move(text)), file_(std::move(file)) {
    // A spreadsheet pads rows and adds blank ones, but it never cuts one short.
    const std::size_t start =
        text_.starts_with("sep=") ? std::min(text_.find('\n'), text_.size()) : 0;
    const std::size_t end = text_.find_last_not_of(",;\t \"\n");
    rows_ = end == std::string::npos || end < start
                ? ""
                : std::string_view(text_).substr(0, text_.find('\n', end));
    separator_ = rows_.find(';') != std::string::npos   ? ';'
                 : rows_.find(',') != std::string::npos ? ','
                                                        : '\t';
    for_each_row([&](std::string_view row, std::size_t /*line*/) {
      row = row.substr(0, row.find_last_not_of(",;\t \"") + 1);
      block_.columns = std::max(block_.columns, cells_in(row));
      ++block_.rows;
    });
  }
  CsvGrid(const CsvGrid&) = delete;
  CsvGrid& operator=(const CsvGrid&) = delete;

  [[nodiscard]] const CellBlock& block() const { return block_; }

  void read(const Origin& origin, const RunVisitor& visit) const {
    TileWriter tiles(block_, origin, visit);
    for_each_row([&](std::string_view row, std::size_t line) {
      if (cells_in(row) < block_.columns) {
        throw InputError({file_, line}, fmt::format("the row has {} cells, but another has {}",
                                                    cells_in(row), block_.columns));
      }
      for (std::int64_t column = 0; column < block_.columns; ++column) {
        tiles.add_tile(tile_of(take_until(row, separator_), line, column));
      }
    });
    tiles.finish();
  }

 private:
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    std::size_t line = 1;
    for (std::string_view rest = rows_; !rest.empty(); ++line) {
      if (const std::string_view row = take_until(rest, '\n');
          row.find_first_not_of(' ') != std::string_view::npos && !row.starts_with("sep=")) {
        visit(row, line);
      }
    }
  }

  [[nodiscard]] std::int64_t cells_in(std::string_view row) const {
    return 1 + std::count(row.begin(), row.end(), separator_);
  }

  /// Tiled writes a signed number, so a tile that is flipped horizontally is far below zero.
  [[nodiscard]] std::uint32_t tile_of(std::string_view cell, std::size_t line,
                                      std::int64_t column) const {
    cell = trimmed(cell);
    const double number = cell.empty() || cell == "\"\"" ? -1 : parse_number(cell).value_or(0.5);
    if (number == -1) {
      return 0;
    }
    if (number != std::floor(number) || number < INT32_MIN || number > UINT32_MAX ||
        (number < 0 && number > -0x1p27)) {
      throw InputError(
          {file_, line},
          fmt::format("cell {} is {}, but must be a tile's id, or -1 for none; a layer has no "
                      "header, and Tiled exports a tile's \"name\" property in place of its id",
                      column + 1, in_quotes(cell)));
    }
    const std::uint32_t id =
        static_cast<std::uint32_t>(static_cast<std::int64_t>(number)) & tile_id_bits;
    return std::min(id + 1, tile_id_bits);
  }

  std::string text_;
  std::string file_;
  std::string_view rows_;
  char separator_ = ',';
  CellBlock block_;
};

}  // namespace

Level read_csv_layer(std::string text, const std::string& file) {
  const auto grid = std::make_shared<const CsvGrid>(std::move(text), file);
  const Origin origin{[file](std::string_view complaint) {
    return InputError(
        {file}, fmt::format("the layer{}{}", complaint.starts_with(':') ? "" : " ", complaint));
  }};
  if (grid->block().rows == 0) {
    origin.fail("has no rows");
  }
  grid->block().check_size(origin);
  Level level{.format = Level::Format::csv, .file = file, .origin = origin};
  level.findings->files.push_back(file);
  level.layers.push_back(
      {.type = "tilelayer",
       .cell_size = {32, 32},
       .origin = origin,
       .extent = [grid] { return grid->block(); },
       .read_tiles = [grid, origin](const RunVisitor& visit) { grid->read(origin, visit); }});
  return level;
}

}  // namespace invar2d::harness::levels
