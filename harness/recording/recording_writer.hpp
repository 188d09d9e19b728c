#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "recording/blocks.hpp"
#include "recording/digest.hpp"
#include "recording/recording.hpp"

namespace invar2d::harness {

/// Writes a recording as a run goes. Whenever it is stopped, the file is a true beginning of the
/// run; with `Provenance::live` it then has every state that was added.
class RecordingWriter {
 public:
  /// Empties an older file, unless another run is recording to it. The session is at step 0.
  RecordingWriter(const std::string& path, std::uint64_t keyframe_spacing,
                  const Provenance& made_by, const Session& session);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;
  /// A run that is interrupted, or stops at an error, keeps all its steps.
  ~RecordingWriter();

  /// The state after each step.
  void add(const Session& session);
  /// Takes back all states after so many steps. Only for a live recording.
  void rewind(std::uint64_t steps);
  void finish(const Session& session);

 private:
  /// A place in the file from which writing can go on.
  struct Bookmark {
    std::uint64_t size = 0;
    BlockWriter blocks;
  };

  /// The states that share a block of digests and one of steps.
  struct Stretch {
    std::uint64_t first = 0;
    std::vector<std::uint64_t> hashes;
    std::vector<StateDigest> digests;
    std::vector<InputChange> inputs;
  };

  struct PackedStretch {
    Bookmark start;
    std::uint64_t first = 0;
    std::string digests;
    std::string steps;
  };

  void write(const Block& block);
  /// The open states from `from` on.
  PackedStretch write_open(std::size_t from);
  void go_back_to_closed();
  void close_stretch();
  void write_keyframe(const Session& session);

  std::uint64_t spacing_;
  bool is_live_;
  OutputFile file_;
  Bookmark end_;
  Bookmark closed_end_;  ///< what follows is provisional
  Stretch open_;
  std::uint64_t open_body_steps_ = 0;
  std::vector<PackedStretch> closed_;  ///< kept for `rewind`
  SessionState state_;
};

}  // namespace invar2d::harness
