#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/mismatch.hpp"
#include "report/html/camera.hpp"
#include "trace/trace_reader.hpp"

// The states of a recording or a trace, one after another. Both kinds have the same members:
// `advance` goes to the next state, the first one too, and is false at the end; `state` is for a
// `Camera`; and `step` says which one it is.

namespace invar2d::harness {

/// Gives only states that are as recorded. Where this machine cannot reproduce the run,
/// that leaves the keyframes.
class RecordingFrameSource {
 public:
  /// Begins at the state after `first` steps. A game that this program lacks is an `InputError`.
  RecordingFrameSource(const Recording& recording, std::span<const GameType> games,
                       std::uint64_t first);

  [[nodiscard]] bool advance();
  [[nodiscard]] const Session& state() const { return *session_; }
  [[nodiscard]] std::uint64_t step() const { return session_->steps(); }
  [[nodiscard]] bool is_last() const { return step() == recording_.steps(); }

  [[nodiscard]] const Scenario& scenario() const { return spec_.scenario; }
  /// The step before the first that this machine did not reproduce, once it has come by.
  [[nodiscard]] std::optional<std::uint64_t> whole_until() const { return whole_until_; }

 private:
  [[nodiscard]] bool steps_as_recorded();
  [[nodiscard]] bool find_next_state();

  const Recording& recording_;
  RecordedStates states_;
  RunSpec spec_;
  std::unique_ptr<Session> session_;
  std::uint64_t first_;
  bool begun_ = false;
  std::optional<std::uint64_t> whole_until_;
};

class TraceFrameSource {
 public:
  /// Begins at step `first`, or the next that there is. The file is read twice.
  TraceFrameSource(const std::string& path, const TraceFormat& format, std::uint64_t first);

  [[nodiscard]] bool advance();
  [[nodiscard]] const TraceStep& state() const { return rows_; }
  [[nodiscard]] std::uint64_t step() const { return rows_.step; }
  [[nodiscard]] bool is_last() const { return !has_next_; }

  [[nodiscard]] const TraceColumns& columns() const { return reader_.columns(); }

 private:
  TraceReader reader_;
  TraceStep rows_;
  TraceStep next_;
  bool has_next_ = false;
};

}  // namespace invar2d::harness
