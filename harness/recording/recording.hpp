#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "session/run.hpp"

// docs/recordings.md gives the format.

namespace invar2d::harness {

inline constexpr std::uint32_t recording_version = 2;

/// What made a recording.
struct Provenance {
  std::string program_version;
  std::uint32_t physics_revision = 0;
  std::string compiler;
  std::string cpu;
  LawMode laws = LawMode::off;  ///< under which its keyframes were made
  bool live = false;            ///< by a host, which may end at any step without a word
};

struct PackedBlock {
  std::uint64_t step = 0;   ///< the steps that had run at its first state
  std::string_view packed;  ///< among `Recording::bytes`
};

/// A whole state, still compressed.
using Keyframe = PackedBlock;

struct Recording {
  std::string file;
  std::shared_ptr<const std::string> bytes;
  Provenance made_by;
  std::string scenario;  ///< JSON that needs no other file
  std::vector<InputChange> inputs;
  std::vector<std::uint64_t> hashes;  ///< n is that of the state after n steps; never empty
  std::vector<Keyframe> keyframes;    ///< in order
  std::vector<PackedBlock> digests;   ///< of all states, in order; none in format 1
  bool cut_short = false;             ///< it ends before its run did

  [[nodiscard]] std::uint64_t steps() const { return hashes.size() - 1; }
};

/// The last that begins at or before `step`, if any.
[[nodiscard]] const PackedBlock* block_before(std::span<const PackedBlock> blocks,
                                              std::uint64_t step);

// The frames of two kinds of block.
[[nodiscard]] std::string pack_provenance(const Provenance& made_by);
[[nodiscard]] std::string pack_steps(std::span<const std::uint64_t> hashes,
                                     std::span<const InputChange> inputs);
/// Adds to both lists. Throws `Error` if it is damaged.
void unpack_steps(std::string_view packed, std::vector<std::uint64_t>& hashes,
                  std::vector<InputChange>& inputs);

/// By its first bytes, or else by the extension ".rec".
[[nodiscard]] bool is_recording(const std::string& path);
/// A damaged file is an `InputError`. One that is only cut short gives its whole blocks.
[[nodiscard]] Recording read_recording(const std::string& path);
[[nodiscard]] Recording parse_recording(std::string bytes, const std::string& file);
[[nodiscard]] std::string cut_short_message(const Recording& recording);

/// The run that was recorded, to its last recorded step. Has no `command`. `sets` change its
/// scenario, as those of `Overrides` do.
[[nodiscard]] RunSpec recorded_run(const Recording& recording, std::span<const GameType> games,
                                   const std::vector<std::string>& sets = {});

}  // namespace invar2d::harness
