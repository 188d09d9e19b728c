#include "recording/recording_writer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

// A stretch ends after so much work, which bounds what a killed run loses. Ending it by the clock
// would make two recordings of one run differ.
constexpr std::uint64_t most_stretch_states = 256;
constexpr std::uint64_t most_stretch_body_steps = 4'000'000;

}  // namespace

RecordingWriter::RecordingWriter(const std::string& path, std::uint64_t keyframe_spacing,
                                 const Provenance& made_by, const Session& session)
    : spacing_(keyframe_spacing), is_live_(made_by.live), file_(path, OutputFile::Mode::growing) {
  if (is_live_ && !file_.can_be_cut()) {
    throw InputError({path}, "live play is recorded to a plain file, not to a pipe or a device");
  }
  const std::string opening = end_.blocks.opening();
  file_.write(opening);
  end_.size = opening.size();
  write({BlockKind::provenance, 0, pack_provenance(made_by)});
  write({BlockKind::scenario, 0, pack(dump(resolved(session.scenario())))});
  closed_end_ = end_;
  add(session);
}

RecordingWriter::~RecordingWriter() {
  try {
    close_stretch();
  } catch (const std::exception&) {
    // The file then ends with an earlier block, and reads as cut short.
  }
}

void RecordingWriter::add(const Session& session) {
  open_.digests.push_back(digest_of(session));
  open_.hashes.push_back(session.hash());
  for (const ActionChange& change : session.last_input()) {
    open_.inputs.push_back({change.step, session.actions()[change.action].name, change.value});
  }
  open_body_steps_ += session.world().dynamic_body_count();
  if (session.steps() % spacing_ == 0) {
    write_keyframe(session);
  } else if (open_.hashes.size() >= most_stretch_states ||
             open_body_steps_ >= most_stretch_body_steps) {
    close_stretch();
  } else if (is_live_) {
    write_open(open_.hashes.size() - 1);
  }
}

void RecordingWriter::rewind(std::uint64_t steps) {
  while (open_.first > steps + 1) {
    const PackedStretch& last = closed_.back();
    open_ = {.first = last.first, .digests = unpack_digests(last.digests)};
    unpack_steps(last.steps, open_.hashes, open_.inputs);
    closed_end_ = last.start;
    closed_.pop_back();
  }
  const std::size_t kept = steps + 1 - open_.first;
  open_.hashes.resize(kept);
  open_.digests.resize(kept);
  std::erase_if(open_.inputs, [&](const InputChange& change) { return change.step >= steps; });
  open_body_steps_ = 0;
  go_back_to_closed();
  if (kept > 0) {
    write_open(0);
  }
}

void RecordingWriter::finish(const Session& session) {
  if (session.steps() % spacing_ != 0) {
    write_keyframe(session);
  }
  write({BlockKind::end, session.steps(), pack("")});
  file_.commit();
}

void RecordingWriter::write(const Block& block) {
  const std::string bytes = end_.blocks.frame(block);
  file_.write(bytes);
  file_.flush();
  end_.size += bytes.size();
}

RecordingWriter::PackedStretch RecordingWriter::write_open(std::size_t from) {
  const std::uint64_t first = open_.first + from;
  // The input of step n comes with the state after it.
  const auto inputs = std::ranges::partition_point(
      open_.inputs, [&](const InputChange& change) { return change.step + 1 < first; });
  PackedStretch packed{
      end_, first, pack_digests(std::span(open_.digests).subspan(from)),
      pack_steps(std::span(open_.hashes).subspan(from), {inputs, open_.inputs.end()})};
  write({BlockKind::digests, first, packed.digests});
  write({BlockKind::steps, first, packed.steps});
  return packed;
}

void RecordingWriter::go_back_to_closed() {
  if (end_.size != closed_end_.size) {
    file_.cut_to(closed_end_.size);
    end_ = closed_end_;
  }
}

void RecordingWriter::close_stretch() {
  if (open_.hashes.empty()) {
    return;
  }
  const Stretch next{.first = open_.first + open_.hashes.size()};
  try {
    go_back_to_closed();
    PackedStretch packed = write_open(0);
    if (is_live_) {
      closed_.push_back(std::move(packed));
    }
  } catch (const OutputError&) {
    open_ = next;  // nothing more may follow a broken block
    throw;
  }
  open_ = next;
  open_body_steps_ = 0;
  closed_end_ = end_;
}

void RecordingWriter::write_keyframe(const Session& session) {
  close_stretch();
  session.save(state_);
  write({BlockKind::keyframe, session.steps(), pack_keyframe(state_)});
  closed_end_ = end_;
}

}  // namespace invar2d::harness
