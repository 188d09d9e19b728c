#include "io/output_file.hpp"

#include "support/cli.hpp"
#include "support/input_errors.hpp"

namespace invar2d::harness {
namespace {

namespace fs = std::filesystem;
using Outputs = test::CliTest;

std::string guard_refusal(const std::vector<std::string>& inputs,
                          const std::vector<std::string>& outputs) {
  return test::refusal_of([&] { guard_outputs(inputs, outputs); });
}

TEST_F(Outputs, AnOlderFileStaysUntilTheNewOneIsWhole) {
  write("out.txt", "old");
  {
    OutputFile abandoned("out.txt");
    abandoned.write("half");
    abandoned.flush();
    EXPECT_EQ(read("out.txt"), "old");
  }
  EXPECT_EQ(read("out.txt"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 1);
  write_file("out.txt", "new");
  EXPECT_EQ(read("out.txt"), "new");
}

TEST_F(Outputs, ALinkAndAFilesPermissionsAreKept) {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(write("data/real.txt", "old"), private_file);
  fs::create_symlink("data/real.txt", "link.txt");
  write_file("link.txt", "new");
  EXPECT_TRUE(fs::is_symlink("link.txt"));
  EXPECT_EQ(read("data/real.txt"), "new");
  EXPECT_EQ(fs::status("data/real.txt").permissions(), private_file);
}

TEST_F(Outputs, AGrowingFileKeepsWhatWasWritten) {
  OutputFile(write("log", "old"), OutputFile::Mode::growing).write("one");
  OutputFile("log", OutputFile::Mode::append).write("two");
  EXPECT_EQ(read("log"), "onetwo");
}

TEST_F(Outputs, StandardOutputIsWrittenInPlace) {
  testing::internal::CaptureStdout();
  write_standard_output("a");
  write_file("/dev/stdout", "b");
  write_standard_output("c");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "abc");
}

TEST_F(Outputs, AFullDiskOrABadPathIsAnOutputError) {
  EXPECT_THROW(write_file("/dev/full", "x"), OutputError);
  EXPECT_THROW(OutputFile("no/folder.txt"), OutputError);
  EXPECT_THROW(OutputFile(write("plain", "") + "/below"), OutputError);
  EXPECT_THROW(OutputFile("."), OutputError);
}

TEST_F(Outputs, NoSpellingOfAPathOverwritesAnInput) {
  fs::create_symlink(write("in.json", "{}"), "soft");
  fs::create_hard_link("in.json", "hard");
  for (const char* output : {"./in.json", "soft", "hard"}) {
    EXPECT_THAT(guard_refusal({"in.json"}, {output}), testing::HasSubstr("the input in.json"));
  }
  EXPECT_THAT(guard_refusal({}, {"new", "./new"}), testing::HasSubstr("the other output new"));
  EXPECT_EQ(guard_refusal({"in.json"}, {"a", "b", "", "", "/dev/null", "/dev/null"}), "(accepted)");
}

}  // namespace
}  // namespace invar2d::harness
