#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "trace/ignored_bodies.hpp"
#include "trace/trace.hpp"
#include "trace/trace_table.hpp"

namespace invar2d::harness {

/// How many steps are held back in case they come again. Both limits apply.
struct RollbackWindow {
  std::size_t steps = 256;
  std::size_t rows = 50'000;
};

/// The steps of a trace in rising order, in memory that does not grow with their number. A step
/// that comes again voids its earlier rows and the steps that followed them. A step whose bodies
/// are all ignored comes without rows.
///
/// A rollback beyond the window voids steps that were handed out already. `next` then ends early,
/// and `start_over` begins a second pass that knows which rows to skip.
class TraceReader {
 public:
  explicit TraceReader(const std::string& path, const RollbackWindow& window = {},
                       const TraceFormat& format = {});

  /// False at the end. Takes what `step` held, to use its memory again.
  bool next(TraceStep& step);
  /// Reads to the end. True if what `next` gave is void, and it now starts from the first step.
  [[nodiscard]] bool start_over();
  /// After `start_over`: starts from the first step in any case.
  void rewind();

  [[nodiscard]] const TraceColumns& columns() const { return table_->columns(); }
  [[nodiscard]] std::uint64_t bytes_read() const { return table_->bytes_read(); }
  // These three are complete after `start_over`.
  [[nodiscard]] std::vector<std::string> unused_globs() const { return ignored_.unused(); }
  [[nodiscard]] std::uint64_t rollbacks() const { return rollbacks_; }
  /// Beyond the last step, if the trace ends before it has caught up with a rollback.
  [[nodiscard]] std::uint64_t highest_step() const { return highest_step_; }

 private:
  /// Above this line, this step and all later ones are void.
  struct Cut {
    std::size_t line = 0;
    std::uint64_t step = 0;
  };

  void open();
  void read_row();
  void read_rows(TraceStep& step);
  bool read_step(TraceStep& step);
  bool repeats_an_id(const TraceStep& step);
  void carry_events_over(TraceStep& step);
  void check_rollback(const TraceStep& step) const;
  bool read_into_window();
  [[nodiscard]] bool is_void(const TraceStep& step) const;
  void roll_back(const TraceStep& step);
  [[nodiscard]] bool window_is_full() const;
  void release(TraceStep& step);

  std::string path_;
  RollbackWindow limits_;
  TraceFormat format_;
  IgnoredBodies ignored_;
  std::optional<TraceTable> table_;
  bool has_kept_a_row_ = false;
  std::optional<std::uint64_t> last_read_;

  // The first row of the step to come.
  bool has_row_ = false;
  bool row_is_ignored_ = false;
  std::uint64_t row_step_ = 0;
  TraceRow row_;
  std::vector<TraceRow> carried_events_;

  // Most steps list the same ids as the one before, which proves them distinct without hashing.
  std::vector<std::string> usual_ids_;
  std::unordered_set<std::string> seen_ids_;

  std::deque<TraceStep> window_;
  std::size_t window_rows_ = 0;
  TraceStep spare_;
  std::optional<std::uint64_t> released_;
  std::vector<Cut> cuts_;  ///< rising in both line and step
  bool second_pass_ = false;
  std::uint64_t rollbacks_ = 0;
  std::uint64_t highest_step_ = 0;
};

}  // namespace invar2d::harness
