#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "platform/paths.hpp"

namespace invar2d::harness {

std::filesystem::path as_path(const std::string& text) { return text; }

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rb"); }

std::FILE* open_to_append(const std::string& path) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    return fdopen(dup(path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO), "wb");
  }
  return std::fopen(path.c_str(), "ab");
}

std::FILE* open_replacement(const std::string& target, std::string& name) {
  struct stat older {};
  const bool replaces = stat(target.c_str(), &older) == 0;
  if (replaces ? access(target.c_str(), W_OK) != 0 : (errno != ENOENT || target.empty())) {
    return nullptr;
  }
  std::FILE* file = nullptr;
  for (int attempt = 0; file == nullptr; ++attempt) {
    name = replacement_name(target, static_cast<std::uint64_t>(getpid()), attempt);
    file = std::fopen(name.c_str(), "wbx");
    if (file == nullptr && errno != EEXIST) {
      return nullptr;
    }
  }
  if (replaces) {
    fchmod(fileno(file), older.st_mode & 0777U);
  }
  return file;
}

LockedFile::~LockedFile() {
  if (is_open()) {
    ::close(descriptor_);
  }
}

LockedFile::Outcome LockedFile::open(const std::string& path) {
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (!is_open()) {
    return Outcome::failed;
  }
  const bool busy = ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  return busy ? Outcome::busy : Outcome::locked;
}

std::uint64_t LockedFile::size() const {
  return static_cast<std::uint64_t>(std::max<off_t>(::lseek(descriptor_, 0, SEEK_END), 0));
}

std::optional<std::string> LockedFile::read(std::uint64_t start, std::size_t count) const {
  std::string bytes(count, '\0');
  const ssize_t got = ::pread(descriptor_, bytes.data(), count, static_cast<off_t>(start));
  if (got < 0) {
    return std::nullopt;
  }
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

bool LockedFile::truncate(std::uint64_t size) const {
  return ::ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
}

}  // namespace invar2d::harness
