#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

// What fails here leaves its cause in `errno`. "/dev/stdin", "/dev/stdout" and "/dev/stderr" name
// the standard streams on every system.

namespace invar2d::harness {

[[nodiscard]] std::FILE* open_to_read(const std::string& path);
/// Shares the position of the process's own streams, so that neither writes over the other.
[[nodiscard]] std::FILE* open_to_append(const std::string& path);

/// A new file that a rename can put in the place of `target`, with that one's permissions. Null if
/// it cannot be made, or if `target` may not be written.
[[nodiscard]] std::FILE* open_replacement(const std::string& target, std::string& name);
[[nodiscard]] std::string replacement_name(const std::string& target, std::uint64_t process,
                                           int attempt);
[[nodiscard]] bool replace_file(const std::string& replacement, const std::string& target);

/// A file that no other process can lock for as long as this lives.
class LockedFile {
 public:
  enum class Outcome : std::uint8_t { locked, busy, failed };

  LockedFile() = default;
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  /// Makes the file if there is none, and does not wait. On a file system without locks, as some
  /// clusters have, it counts as locked.
  Outcome open(const std::string& path);
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }

  [[nodiscard]] std::uint64_t size() const;
  /// Fewer bytes at the end of the file.
  [[nodiscard]] std::optional<std::string> read(std::uint64_t start, std::size_t count) const;
  [[nodiscard]] bool truncate(std::uint64_t size) const;

 private:
  int descriptor_ = -1;
};

}  // namespace invar2d::harness
