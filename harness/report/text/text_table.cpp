#include "report/text/text_table.hpp"

#include <algorithm>

#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

std::size_t shown_width(const std::string& cell) {
  const auto starts_a_character = [](char c) { return (static_cast<unsigned char>(c) >> 6U) != 2; };
  return static_cast<std::size_t>(std::ranges::count_if(printable(cell), starts_a_character));
}

std::string aligned_row(const std::vector<std::string>& cells,
                        const std::vector<std::size_t>& widths) {
  std::string line;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    line += "  " + printable(cells[k]) + std::string(widths[k] - shown_width(cells[k]), ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

std::string table_text(const TextTable& table, bool colour) {
  if (table.rows.empty()) {
    return "";
  }
  std::vector<std::size_t> widths;
  for (std::size_t k = 0; k < table.headings.size(); ++k) {
    widths.push_back(shown_width(table.headings[k]));
    for (const std::vector<std::string>& row : table.rows) {
      widths[k] = std::max(widths[k], shown_width(row[k]));
    }
  }
  std::string text = painted(aligned_row(table.headings, widths), Tone::faint, colour) + "\n";
  for (const std::vector<std::string>& row : table.rows) {
    text += aligned_row(row, widths) + "\n";
  }
  return text;
}

}  // namespace invar2d::harness
