#pragma once

#include <string>
#include <vector>

namespace invar2d::harness {

/// Plain text, for a terminal or for Markdown.
struct TextTable {
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
};

/// In aligned columns, indented. Empty if there are no rows.
[[nodiscard]] std::string table_text(const TextTable& table, bool colour);

}  // namespace invar2d::harness
