#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "io/output_file.hpp"
#include "io/text_file.hpp"
#include "platform/files.hpp"
#include "sweep/sweep_result.hpp"

// A sweep file is JSON Lines: the plan, then the shard's runs in the order of their numbers. So
// the count of its lines says where to go on. docs/sweeps.md gives the keys.

namespace invar2d::harness {

inline constexpr std::uint64_t sweep_file_version = 1;

/// A file that is damaged, or is no sweep file, is an `InputError`.
class SweepReader {
 public:
  explicit SweepReader(const std::string& path);

  [[nodiscard]] const SweepPlan& plan() const { return plan_; }
  /// Nothing at the end, or at a last line that breaks off.
  [[nodiscard]] std::optional<RunRecord> next();
  /// Whether the last run had a line end, which an editor may have dropped.
  [[nodiscard]] bool line_ended() const { return lines_.line_ended(); }
  [[nodiscard]] std::uint64_t runs_read() const { return runs_read_; }

 private:
  std::string path_;
  LineReader lines_;
  SweepPlan plan_;
  std::uint64_t runs_read_ = 0;
};

/// Holds a lock on its file for as long as it lives.
class SweepWriter {
 public:
  /// Changes nothing in the file yet. An `InputError` if another writer has it.
  SweepWriter(std::string path, SweepPlan plan);

  /// Gives the runs that the file has already. An `InputError` if it is of another sweep.
  void read_earlier_runs(const std::function<void(const RunRecord&)>& take) const;
  /// Drops an unfinished last line, or starts a new file.
  void begin();
  /// The run has reached the system when this returns.
  void append(const RunRecord& record);
  void commit();

 private:
  [[nodiscard]] std::string read_part(std::uint64_t start, std::size_t count) const;
  [[nodiscard]] std::uint64_t size_of_whole_lines() const;
  [[nodiscard]] bool is_unbegun() const;

  std::string path_;
  SweepPlan plan_;
  LockedFile lock_;  ///< not open for a device or a pipe; outlives `file_`
  std::optional<OutputFile> file_;
};

}  // namespace invar2d::harness
