#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "io/errors.hpp"
#include "platform/files.hpp"

namespace invar2d::harness {

/// A buffered output. Every failure, a full disk or a closed pipe too, is an `OutputError` that
/// names the file. Symbolic links are followed; devices and pipes are written straight to.
class OutputFile {
 public:
  enum class Mode : std::uint8_t {
    whole,    ///< takes the place of an older file on `commit`; without it, leaves no trace
    growing,  ///< starts empty under its own name, keeps what was written, and has a lock
    append,   ///< keeps what was written, after what the file already holds
  };

  /// Opens at once, so that a bad path is found before the work is done. A growing file that
  /// another writer has is an `InputError`.
  explicit OutputFile(std::string path, Mode mode = Mode::whole);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Hands what was written to the system, so that it outlives this process.
  void flush();
  /// Whether it is growing, and no pipe or device.
  [[nodiscard]] bool can_be_cut() const { return lock_.is_open(); }
  /// Writing goes on from there.
  void cut_to(std::uint64_t size);
  /// Ends the file. Nothing may be written after it.
  void commit();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;
  void open_growing();

  std::string path_;
  std::string target_;     ///< `path_` with its links followed
  std::string temporary_;  ///< empty when writing in place
  LockedFile lock_;
  std::FILE* file_ = nullptr;
};

/// Throws the `OutputError` that `errno` explains.
[[noreturn]] void fail_to_write(std::string_view name);

/// Writes a file in `Mode::whole`.
void write_file(const std::string& path, std::string_view bytes);
/// Writes and flushes standard output; a failure is an `OutputError`.
void write_standard_output(std::string_view bytes);

/// Bad usage that no command may go on past, as it would then write the file.
class OverwriteError : public InputError {
 public:
  using InputError::InputError;
};

/// Throws `OverwriteError` if an output is the same file as an input or as another output, however
/// the paths are spelt or linked. Skips empty paths, devices and pipes.
void guard_outputs(std::span<const std::string> inputs, std::span<const std::string> outputs);

}  // namespace invar2d::harness
