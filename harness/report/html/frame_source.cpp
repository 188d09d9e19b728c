#include "report/html/frame_source.hpp"

#include <algorithm>

#include "io/errors.hpp"
#include "platform/interrupt.hpp"

namespace invar2d::harness {

RecordingFrameSource::RecordingFrameSource(const Recording& recording,
                                           std::span<const GameType> games, std::uint64_t first)
    : recording_(recording),
      states_(recording),
      spec_(recorded_run(recording, games)),
      first_(first) {
  spec_.options.contact_events = false;
  session_ = std::make_unique<Session>(spec_.scenario, spec_.input, spec_.games, spec_.options);
}

bool RecordingFrameSource::steps_as_recorded() {
  try {
    session_->step();
  } catch (const InputError&) {
    return false;  // the script names a body that only the recorded run had
  }
  return states_.matches(*session_);
}

bool RecordingFrameSource::find_next_state() {
  std::uint64_t wanted = 0;
  if (!begun_) {
    begun_ = true;
    const Keyframe* keyframe = block_before(recording_.keyframes, first_);
    if (keyframe != nullptr && states_.restores(*keyframe, *session_)) {
      return true;
    }
    session_ = std::make_unique<Session>(spec_.scenario, spec_.input, spec_.games, spec_.options);
    if (states_.matches(*session_)) {
      return true;
    }
  } else if (is_last()) {
    return false;
  } else {
    wanted = step() + 1;
    if (steps_as_recorded()) {
      return true;
    }
  }
  whole_until_ = whole_until_.value_or(std::max<std::uint64_t>(wanted, 1) - 1);
  return std::ranges::any_of(recording_.keyframes, [&](const Keyframe& keyframe) {
    return keyframe.step >= wanted && states_.restores(keyframe, *session_);
  });
}

bool RecordingFrameSource::advance() {
  while (find_next_state()) {
    throw_if_interrupted();
    if (step() >= first_) {
      return true;
    }
  }
  return false;
}

TraceFrameSource::TraceFrameSource(const std::string& path, const TraceFormat& format,
                                   std::uint64_t first)
    : reader_(path, {}, format) {
  // Only a whole pass finds every rollback.
  if (!reader_.start_over()) {
    reader_.rewind();
  }
  do {
    has_next_ = reader_.next(next_);
  } while (has_next_ && next_.step < first);
}

bool TraceFrameSource::advance() {
  throw_if_interrupted();
  if (!has_next_) {
    return false;
  }
  std::swap(rows_, next_);
  has_next_ = reader_.next(next_);
  return true;
}

}  // namespace invar2d::harness
