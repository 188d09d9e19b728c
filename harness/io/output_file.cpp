#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/errors.hpp"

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

/// Such a name stands for a stream that is open already, even if that leads to a plain file.
bool names_open_stream(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

bool is_stream(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  return names_open_stream(path) || (fs::exists(status) && !fs::is_regular_file(status));
}

/// Shares the position of the process's own streams, so that neither writes over the other.
std::FILE* open_stream(const std::string& path) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    return fdopen(dup(path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO), "wb");
  }
  return std::fopen(path.c_str(), "ab");
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (fs::exists(a, error) || fs::exists(b, error)) {
    return fs::equivalent(a, b, error);
  }
  const auto full = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(link_target(path), error), error);
  };
  return full(a) == full(b) && !error;
}

[[noreturn]] void fail_to_write(std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  throw OutputError(fmt::format("{}: cannot be written: {}", name, cause));
}

}  // namespace

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  if (is_stream(path_)) {
    file_ = open_stream(path_);
  } else if (mode == Mode::whole) {
    open_temporary();
  } else {
    file_ = std::fopen(path_.c_str(), mode == Mode::append ? "ab" : "wb");
  }
  if (file_ == nullptr) {
    fail();
  }
}

void OutputFile::open_temporary() {
  target_ = link_target(path_).string();
  struct stat older {};
  const bool replaces = stat(target_.c_str(), &older) == 0;
  if (replaces ? access(target_.c_str(), W_OK) != 0 : (errno != ENOENT || target_.empty())) {
    return;
  }
  // Beside the target, as only a rename within one file system happens all at once.
  const fs::path folder = fs::path(target_).parent_path();
  for (int attempt = 0; file_ == nullptr; ++attempt) {
    temporary_ = (folder / fmt::format(".invar2d-{}-{}.tmp", getpid(), attempt)).string();
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ == nullptr && errno != EEXIST) {
      return;
    }
  }
  if (replaces) {
    fchmod(fileno(file_), older.st_mode & 0777U);
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) {
    std::fclose(file_);
  }
  if (!temporary_.empty()) {
    std::remove(temporary_.c_str());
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
      (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)) {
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
  if ((!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) ||
      std::fflush(stdout) != 0) {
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
