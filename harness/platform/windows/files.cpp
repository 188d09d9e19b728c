#include "platform/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "platform/paths.hpp"
#include "platform/windows/win32.hpp"

namespace invar2d::harness {
namespace {

int open_descriptor(const std::string& path, int flags) {
  return _wopen(as_path(path).c_str(), flags | _O_CREAT | _O_BINARY | _O_NOINHERIT,
                _S_IREAD | _S_IWRITE);
}

}  // namespace

std::filesystem::path as_path(const std::string& text) { return utf16_of(text); }

std::FILE* open_to_read(const std::string& path) {
  return path == "/dev/stdin" ? _fdopen(_dup(_fileno(stdin)), "rb")
                              : _wfopen(as_path(path).c_str(), L"rb");
}

std::FILE* open_to_append(const std::string& path) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    return _fdopen(_dup(_fileno(path == "/dev/stdout" ? stdout : stderr)), "wb");
  }
  return _wfopen(as_path(path).c_str(), L"ab");
}

std::FILE* open_replacement(const std::string& target, std::string& name) {
  constexpr int may_write = 2;
  if (_waccess(as_path(target).c_str(), may_write) != 0 && (errno != ENOENT || target.empty())) {
    return nullptr;
  }
  for (int attempt = 0;; ++attempt) {
    name = replacement_name(target, GetCurrentProcessId(), attempt);
    const int descriptor = open_descriptor(name, _O_WRONLY | _O_EXCL);
    if (descriptor >= 0 || errno != EEXIST) {
      return descriptor >= 0 ? _fdopen(descriptor, "wb") : nullptr;
    }
  }
}

LockedFile::~LockedFile() {
  if (is_open()) {
    _close(descriptor_);
  }
}

LockedFile::Outcome LockedFile::open(const std::string& path) {
  descriptor_ = open_descriptor(path, _O_RDWR);
  if (!is_open()) {
    return Outcome::failed;
  }
  // A lock here keeps readers out too, so it is on a byte that no file reaches.
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library hands it over as a number
  auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_));
  const bool locked =
      LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0;
  return !locked && GetLastError() == ERROR_LOCK_VIOLATION ? Outcome::busy : Outcome::locked;
}

std::uint64_t LockedFile::size() const {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(_filelengthi64(descriptor_), 0));
}

std::optional<std::string> LockedFile::read(std::uint64_t start, std::size_t count) const {
  std::string bytes(count, '\0');
  const int got = _lseeki64(descriptor_, static_cast<std::int64_t>(start), SEEK_SET) < 0
                      ? -1
                      : _read(descriptor_, bytes.data(), static_cast<unsigned>(count));
  if (got < 0) {
    return std::nullopt;
  }
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

bool LockedFile::truncate(std::uint64_t size) const {
  return _chsize_s(descriptor_, static_cast<std::int64_t>(size)) == 0;
}

}  // namespace invar2d::harness
