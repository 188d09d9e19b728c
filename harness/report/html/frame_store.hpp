#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "report/html/focus.hpp"
#include "report/html/frame.hpp"

namespace invar2d::harness {

struct FrameLimits {
  std::size_t bodies = 2'000;  ///< in a frame
  std::size_t frames = 40'000;
  std::size_t bytes = 48'000'000;  ///< of all frames, in memory
};

/// A run with few steps has room for more bodies.
[[nodiscard]] FrameLimits frame_limits(std::uint64_t steps);

/// The frames of a run, in bounded memory. When it is full it drops every other frame, but never
/// the first, the last or one that the focus covers.
class FrameStore {
 public:
  explicit FrameStore(const FrameLimits& limits = {}) : limits_(limits) {}

  /// Ask for every state, in order, and `keep` its frame if the answer is yes. After `set_focus`
  /// the run may be offered a second time, to fill in what the focus needs.
  [[nodiscard]] bool wants(std::uint64_t step);
  /// The most bodies that the frame of this step may have.
  [[nodiscard]] std::size_t body_limit(std::uint64_t step) const;
  /// Takes the place of an earlier frame of its step. Also keep the last state, wanted or not.
  void keep(Frame frame);

  void set_focus(Focus focus) { focus_ = std::move(focus); }
  [[nodiscard]] const Focus& focus() const { return focus_; }

  /// Doubles the stride.
  void drop_frames();
  /// Leaves each frame at most `limit` bodies.
  void drop_bodies(std::size_t limit);

  [[nodiscard]] std::vector<const Frame*> frames() const;
  /// One state in so many has a frame.
  [[nodiscard]] std::uint64_t stride() const { return stride_; }
  /// How many frames the stride gives, whatever the focus adds.
  [[nodiscard]] std::uint64_t regular_frames() const { return (offered_ + stride_ - 1) / stride_; }
  [[nodiscard]] std::size_t most_shown_bodies() const;
  [[nodiscard]] bool thinned() const;
  /// What was left out, in sentences. `moment` is what the focus is on: "each failure".
  [[nodiscard]] std::vector<std::string> thinning_notes(const std::string& moment) const;

 private:
  struct Kept {
    Frame frame;
    std::uint64_t turn = 0;  ///< how many states came before; a trace may skip steps
  };

  FrameLimits limits_;
  Focus focus_;
  std::map<std::uint64_t, Kept> kept_;  ///< by step
  std::uint64_t stride_ = 1;
  std::uint64_t offered_ = 0;
  std::uint64_t newest_step_ = 0;
  std::size_t bytes_ = 0;
};

/// Cuts contacts, joints and figures down to what goes with `body_limit` bodies.
void limit_overlays(Frame& frame, std::size_t body_limit);

}  // namespace invar2d::harness
