// Runs what the README and the manual show, each page from top to bottom in a folder of its own.
//
// | fence       | what happens                                                                    |
// | json, csv   | saved under the last file name in the text before it; JSON must be a scenario   |
// | sh          | each `invar2d` line exits 0, or N if its comment has "exits N"; "slow" skips it |
// | console     | each `$ invar2d` line prints what follows it, but for the figures               |
//
// Outside the fences, each relative link must lead somewhere, and each flag in backticks must
// exist.

#include <wordexp.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "cli/command.hpp"
#include "support/cli.hpp"

namespace invar2d::test {
namespace {

namespace fs = std::filesystem;

const fs::path project = INVAR2D_SOURCE_DIR;

struct Block {
  std::string introduction;  ///< the paragraph before it
  std::string language;
  std::string text;
};

std::vector<Block> fenced_blocks(const std::string& page) {
  std::vector<Block> blocks;
  std::string paragraph;
  bool inside = false;
  bool after_gap = false;
  for (const std::string& line : harness::split_at(page, '\n')) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) {
        blocks.push_back({std::exchange(paragraph, ""), line.substr(3), ""});
      }
    } else if (inside) {
      blocks.back().text += line + "\n";
    } else if (!line.empty()) {
      paragraph = (after_gap ? "" : paragraph) + line + " ";
    }
    after_gap = line.empty();
  }
  return blocks;
}

/// Empty if the text before the block names no file of its kind.
std::string file_name_of(const Block& block) {
  const std::string& text = block.introduction;
  const std::size_t dot = text.rfind("." + block.language + "`");
  if (dot == std::string::npos) {
    return "";
  }
  const std::size_t start = text.rfind('`', dot) + 1;
  return text.substr(start, dot + 1 + block.language.size() - start);
}

/// The words after the program's name; none if the line calls something else.
std::vector<std::string> program_words(const std::string& line) {
  std::vector<std::string> words;
  if (line.starts_with("invar2d ") || line.starts_with("build/invar2d ")) {
    wordexp_t split{};
    if (wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) {
      ADD_FAILURE() << "not a plain command: " << line;
      return words;
    }
    words.assign(split.we_wordv + 1, split.we_wordv + split.we_wordc);
    wordfree(&split);
  }
  return words;
}

/// The words of an output, with "#" for each number and hash. A name such as rock#5 stays.
std::string without_figures(const std::string& output) {
  std::istringstream words(output);
  std::string kept;
  for (std::string word; words >> word;) {
    const bool is_number = word.find_first_of("0123456789") == word.find_first_not_of("([+-") &&
                           word.find_first_of("0123456789") != std::string::npos;
    kept += (is_number || word == "…" || kept.ends_with(" hash ") ? "#" : word) + " ";
  }
  return kept;
}

/// What a page has outside its fences.
struct PageProse {
  std::set<std::string> anchors;
  std::vector<std::string> code_spans;
  std::vector<std::string> link_targets;
};

/// As GitHub makes it.
std::string anchor_of_heading(const std::string& line) {
  std::string anchor;
  for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
    if (std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == ' ') {
      anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
    }
  }
  return anchor;
}

PageProse prose_of_page(const std::string& page) {
  PageProse prose;
  std::string text;
  bool fenced = false;
  for (const std::string& line : harness::split_at(page, '\n')) {
    if (line.starts_with("```")) {
      fenced = !fenced;
    } else if (!fenced) {
      text += line + " ";
      if (line.starts_with('#')) {
        prose.anchors.insert(anchor_of_heading(line));
      }
    }
  }
  bool is_code = false;
  for (const std::string& piece : harness::split_at(text, '`')) {
    if (is_code) {
      prose.code_spans.push_back(piece);
    }
    for (std::size_t at = 0; !is_code && (at = piece.find("](", at)) != std::string::npos;) {
      at += 2;
      prose.link_targets.push_back(piece.substr(at, piece.find(')', at) - at));
    }
    is_code = !is_code;
  }
  return prose;
}

/// Whether the command of this name takes the flag; without a name, whether any does.
bool command_takes_flag(std::string_view name, std::string_view flag) {
  for (const harness::Command& command : harness::all_commands()) {
    for (const harness::Flag& own : command.flags) {
      if (own.name == flag && (name.empty() || command.name == name)) {
        return true;
      }
    }
  }
  return flag == "--json" || flag == "--help" || flag == "--version";
}

std::vector<std::string> all_pages() {
  std::vector<std::string> pages;
  for (const fs::path& folder : {project, project / "docs"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() == ".md") {
        pages.push_back(entry.path().lexically_relative(project));
      }
    }
  }
  std::sort(pages.begin(), pages.end());
  return pages;
}

class Manual : public CliTest, public testing::WithParamInterface<std::string> {
 protected:
  Manual() {
    fs::create_directory("docs");
    for (const char* folder : {"examples", "scenarios", "tests"}) {
      fs::create_directory_symlink(project / folder, folder);
    }
  }

  void take_file(const Block& block) const {
    const std::string name = file_name_of(block);
    const std::string path = write(name.empty() ? "example.json" : name, block.text);
    if (block.language == "json") {
      // One with a name may hold a fault for the commands after it to find.
      const Outcome outcome = cli({"run", path});
      EXPECT_LE(outcome.exit, name.empty() ? 0 : 1) << outcome.out << outcome.err;
    }
  }

  void take_command(const std::string& line) const {
    const std::size_t mark = std::min(line.find(" # "), line.size());
    const std::string comment = line.substr(mark);
    const std::vector<std::string> sides = harness::split_at(line.substr(0, mark), '>');
    const std::vector<std::string> words = program_words(sides[0]);
    if (words.empty() || comment.find("slow") != std::string::npos) {
      return;
    }
    const std::size_t code = comment.find("exits ");
    const Outcome outcome =
        expect_exit(code == std::string::npos ? 0 : std::stoi(comment.substr(code + 6)), words);
    if (sides.size() > 1) {
      std::string target;
      std::istringstream(sides.back()) >> target;
      write(target, outcome.out);
    }
  }

  void take_transcript(const std::string& text) const {
    for (std::size_t start = text.find("$ "); start != std::string::npos;) {
      const std::size_t end = text.find('\n', start);
      const std::size_t next = text.find("\n$ ", end);
      const std::vector<std::string> words = program_words(text.substr(start + 2, end - start - 2));
      if (!words.empty()) {
        const Outcome outcome = cli(words);
        EXPECT_EQ(without_figures(outcome.out), without_figures(text.substr(end, next - end)))
            << outcome.out << outcome.err;
      }
      start = next == std::string::npos ? next : next + 1;
    }
  }
};

TEST_P(Manual, ItsScenariosAndCommandsRun) {
  for (const Block& block : fenced_blocks(read(project / GetParam()))) {
    SCOPED_TRACE(block.text);
    if (block.language == "json" || block.language == "csv") {
      take_file(block);
    } else if (block.language == "console") {
      take_transcript(block.text);
    } else if (block.language == "sh") {
      for (const std::string& line : harness::split_at(block.text, '\n')) {
        take_command(line);
      }
    }
  }
}

TEST_P(Manual, ItsLinksLeadToFilesAndHeadings) {
  const fs::path page = project / GetParam();
  for (const std::string& target : prose_of_page(read(page)).link_targets) {
    if (target.find("://") != std::string::npos) {
      continue;
    }
    const std::size_t mark = target.find('#');
    const fs::path file = mark == 0 ? page : page.parent_path() / target.substr(0, mark);
    EXPECT_TRUE(fs::exists(file)) << target;
    if (mark != std::string::npos) {
      EXPECT_TRUE(prose_of_page(read(file)).anchors.contains(target.substr(mark + 1))) << target;
    }
  }
}

// In `run --seed 3` the flag must be that command's. A bare one may be any command's, or that of a
// script which the page names.
TEST_P(Manual, TheFlagsThatItNamesExist) {
  const std::string page = read(project / GetParam());
  std::string scripts;
  for (const fs::directory_entry& entry : fs::directory_iterator(project / "scripts")) {
    const std::string name = "scripts/" + entry.path().filename().string();
    if (entry.is_regular_file() && page.find(name) != std::string::npos) {
      scripts += read(entry.path());
    }
  }
  std::set<std::string_view> commands;
  for (const harness::Command& command : harness::all_commands()) {
    commands.insert(command.name);
  }
  for (const std::string& span : prose_of_page(page).code_spans) {
    const std::string call = span.starts_with("invar2d ") ? span.substr(span.find(' ') + 1) : span;
    const bool is_bare = call.starts_with("--");
    const std::string command = is_bare ? "" : call.substr(0, call.find(' '));
    if (!is_bare && !commands.contains(command)) {
      continue;
    }
    for (const std::string& word : harness::split_at(call, ' ')) {
      const std::string flag = word.substr(0, word.find('='));
      EXPECT_TRUE(!flag.starts_with("--") || command_takes_flag(command, flag) ||
                  (is_bare && scripts.find(flag) != std::string::npos))
          << flag << " in `" << span << "`";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(all_pages()), [](const auto& page) {
  std::string name = fs::path(page.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST_F(CliTest, ThePageOnTheCommandLineHasEveryCommandAndFlag) {
  const std::string page = read(project / "docs/cli.md");
  const auto mentions = [&](std::string_view word) {
    const std::string start = "`" + std::string(word);
    return page.find(start + "`") != std::string::npos ||
           page.find(start + " ") != std::string::npos;
  };
  for (const harness::Command& command : harness::all_commands()) {
    EXPECT_TRUE(mentions(command.name)) << command.name;
    for (const harness::Flag& flag : command.flags) {
      EXPECT_TRUE(mentions(flag.name)) << command.name << " " << flag.name;
    }
  }
}

}  // namespace
}  // namespace invar2d::test
