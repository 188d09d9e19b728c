#include "io/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/errors.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "platform/streams.hpp"

namespace invar2d::harness {
namespace {

namespace fs = std::filesystem;

/// Follows a link even if what it names does not exist yet.
fs::path link_target(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int link = 0; link < most_links && fs::is_symlink(path, error); ++link) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (fs::exists(as_path(a), error) || fs::exists(as_path(b), error)) {
    return fs::equivalent(as_path(a), as_path(b), error);
  }
  const auto full = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(link_target(as_path(path)), error), error);
  };
  return full(a) == full(b) && !error;
}

}  // namespace

void fail_to_write(std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  throw OutputError(fmt::format("{}: cannot be written: {}", name, cause));
}

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  if (is_stream(path_)) {
    file_ = open_to_append(path_);
  } else if (mode == Mode::whole) {
    target_ = link_target(as_path(path_)).string();
    file_ = open_replacement(target_, temporary_);
  } else {
    if (mode == Mode::growing) {
      open_growing();
    }
    file_ = open_to_append(path_);
  }
  if (file_ == nullptr) {
    fail();
  }
}

void OutputFile::open_growing() {
  const LockedFile::Outcome outcome = lock_.open(path_);
  if (outcome == LockedFile::Outcome::busy) {
    throw InputError({path_}, "another run is writing this file; give each run its own");
  }
  if (outcome == LockedFile::Outcome::failed) {
    fail();
  }
  cut_to(0);
}

void OutputFile::cut_to(std::uint64_t size) {
  flush();
  if (!lock_.truncate(size)) {
    fail();
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) {
    std::fclose(file_);
  }
  if (!temporary_.empty()) {
    std::error_code ignored;
    fs::remove(as_path(temporary_), ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    fail();
  }
}

void OutputFile::flush() {
  if (file_ != nullptr && std::fflush(file_) != 0) {
    fail();
  }
}

void OutputFile::commit() {
  if (file_ == nullptr) {
    return;
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      (!temporary_.empty() && !replace_file(temporary_, target_))) {
    fail();
  }
  temporary_.clear();
}

void OutputFile::fail() const { fail_to_write(path_); }

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_standard_output(std::string_view bytes) {
  if ((!bytes.empty() && !write_text(stdout, bytes)) || std::fflush(stdout) != 0) {
    fail_to_write("standard output");
  }
}

void guard_outputs(std::span<const std::string> inputs, std::span<const std::string> outputs) {
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const std::string& output = outputs[k];
    if (output.empty() || is_stream(output)) {
      continue;
    }
    const auto refuse_any = [&](std::span<const std::string> others, std::string_view role) {
      for (const std::string& other : others) {
        if (!other.empty() && same_file(output, other)) {
          throw OverwriteError({output},
                               fmt::format("this output would overwrite the {} {}; give it "
                                           "another name",
                                           role, other));
        }
      }
    };
    refuse_any(inputs, "input");
    refuse_any(outputs.first(k), "other output");
  }
}

}  // namespace invar2d::harness
