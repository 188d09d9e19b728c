#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <invar2d/cli.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace invar2d::test {

struct Outcome {
  int exit = 0;
  std::string out;
  std::string err;
};

/// Runs the command line in this process, inside an empty folder of the test's own.
class CliTest : public testing::Test {
 protected:
  CliTest() {
    std::string pattern = (std::filesystem::temp_directory_path() / "invar2d-XXXXXX").string();
    folder_ = mkdtemp(pattern.data());
    std::filesystem::current_path(folder_);
  }

  ~CliTest() override {
    std::filesystem::current_path(home_);
    std::filesystem::remove_all(folder_);
  }

  [[nodiscard]] Outcome cli(const std::vector<std::string>& words) const {
    std::vector<const char*> argv{"invar2d"};
    for (const std::string& word : words) {
      argv.push_back(word.c_str());
    }
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int exit = run_cli(static_cast<int>(argv.size()), argv.data(), games);
    return {exit, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
  }

  /// Expects the exit code, and shows what was printed if it is another.
  Outcome expect_exit(int exit, const std::vector<std::string>& words) const {
    Outcome outcome = cli(words);
    EXPECT_EQ(outcome.exit, exit) << testing::PrintToString(words) << "\n"
                                  << outcome.out << outcome.err;
    return outcome;
  }

  /// Returns `name`.
  static std::string write(const std::string& name, const std::string& content) {
    std::filesystem::create_directories(std::filesystem::absolute(name).parent_path());
    std::ofstream(name, std::ios::binary) << content;
    return name;
  }

  [[nodiscard]] static std::string read(const std::string& name) {
    std::ostringstream content;
    content << std::ifstream(name, std::ios::binary).rdbuf();
    return content.str();
  }

  std::vector<GameType> games;  ///< the program's own

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

}  // namespace invar2d::test
