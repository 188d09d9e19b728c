#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "io/text_file.hpp"

namespace invar2d::test {
namespace {

/// Each folder's row in the table of docs/architecture.md.
std::map<std::string, int> harness_layers() {
  std::map<std::string, int> layers;
  harness::LineReader lines(INVAR2D_SOURCE_DIR "/docs/architecture.md");
  int row = 0;
  for (std::string_view line; lines.next(line) && !line.starts_with("| `sim/`"); ++row) {
    const std::string_view cell = line.starts_with("| `") ? line.substr(0, line.find('|', 1)) : "";
    for (std::size_t at = 0; (at = cell.find(" `", at)) != std::string_view::npos; at += 2) {
      layers.emplace(cell.substr(at + 2, cell.find('`', at + 2) - at - 2), row);
    }
  }
  return layers;
}

TEST(Layout, AFolderOfTheHarnessIncludesOnlyThoseBelowIt) {
  const std::filesystem::path root = INVAR2D_SOURCE_DIR "/harness";
  const std::map<std::string, int> layers = harness_layers();
  constexpr std::string_view include = "#include \"";
  int crossings = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string folder = entry.path().lexically_relative(root).begin()->string();
    if (!entry.is_regular_file() || entry.path().parent_path() == root || folder == "include") {
      continue;
    }
    ASSERT_TRUE(layers.contains(folder)) << folder;
    harness::LineReader lines(entry.path().string());
    for (std::string_view line; lines.next(line);) {
      if (!line.starts_with(include)) {
        continue;
      }
      const std::string other(line.substr(include.size(), line.find('/') - include.size()));
      if (other != folder && layers.contains(other)) {
        ++crossings;
        EXPECT_GT(layers.at(other), layers.at(folder)) << entry.path() << ": " << line;
      }
    }
  }
  EXPECT_GT(crossings, 100);
}

}  // namespace
}  // namespace invar2d::test
