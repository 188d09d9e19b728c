#include "recording/recorder.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "io/output_file.hpp"
#include "io/text.hpp"
#include "platform/machine.hpp"
#include "recording/blocks.hpp"
#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

// A block ends after so much work, which bounds what a killed run loses. Ending it by the clock
// would make two recordings of one run differ.
constexpr std::uint64_t most_block_steps = 256;
constexpr std::uint64_t most_block_body_steps = 4'000'000;

class Recorder final : public Observer {
 public:
  Recorder(std::string path, std::uint64_t keyframe_spacing, Provenance made_by)
      : path_(std::move(path)), spacing_(keyframe_spacing), made_by_(std::move(made_by)) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// A run that is interrupted, or stops at an error, keeps all its steps.
  ~Recorder() override {
    try {
      write_steps();
    } catch (const std::exception&) {
      // The file then ends with an earlier block, and reads as cut short.
    }
  }

  void start(const Session& session) override {
    const std::string scenario = dump(resolved(session.scenario()));
    file_.emplace(path_, OutputFile::Mode::growing);
    file_->write(blocks_.opening());
    std::string provenance;
    put_word(provenance, made_by_.physics_revision);
    put_text(provenance, made_by_.program_version);
    put_text(provenance, made_by_.compiler);
    put_text(provenance, made_by_.cpu);
    put_word(provenance, static_cast<std::uint64_t>(made_by_.laws));
    write({BlockKind::provenance, 0, pack(provenance)});
    write({BlockKind::scenario, 0, pack(scenario)});
    after_step(session);
  }

  void after_step(const Session& session) override {
    put_word(hashes_, session.hash());
    for (const ActionChange& change : session.last_input()) {
      put_word(inputs_, change.step);
      put_text(inputs_, session.actions()[change.action].name);
      put_real(inputs_, change.value);
    }
    body_steps_ += session.world().dynamic_body_count();
    if (session.steps() % spacing_ == 0) {
      write_keyframe(session);
    } else if (hashes_.size() >= most_block_steps * word_bytes ||
               body_steps_ >= most_block_body_steps) {
      write_steps();
    }
  }

  void end(const Session& session, const RunReport& /*report*/) override {
    if (session.steps() % spacing_ != 0) {
      write_keyframe(session);
    }
    write({BlockKind::end, session.steps(), pack("")});
    file_->commit();
  }

 private:
  void write(const Block& block) {
    file_->write(blocks_.frame(block));
    file_->flush();
  }

  void write_steps() {
    const std::uint64_t count = hashes_.size() / word_bytes;
    if (count == 0) {
      return;
    }
    std::string bytes;
    put_word(bytes, count);
    bytes += hashes_ + inputs_;
    // Cleared first: after a failed write, nothing more may follow the broken block.
    hashes_.clear();
    inputs_.clear();
    body_steps_ = 0;
    write({BlockKind::steps, states_written_, pack(bytes, true)});
    states_written_ += count;
  }

  void write_keyframe(const Session& session) {
    write_steps();
    session.save(state_);
    write({BlockKind::keyframe, session.steps(), pack_keyframe(state_)});
  }

  std::string path_;
  std::uint64_t spacing_;
  Provenance made_by_;
  std::optional<OutputFile> file_;
  BlockWriter blocks_;
  SessionState state_;
  std::uint64_t states_written_ = 0;
  // Of the block that is being gathered.
  std::string hashes_;
  std::string inputs_;
  std::uint64_t body_steps_ = 0;
};

}  // namespace

Provenance own_provenance(LawMode laws) {
#ifdef __clang__
  const std::string compiler = "Clang " __clang_version__;
#else
  const std::string compiler = "GCC " __VERSION__;
#endif
  return {INVAR2D_VERSION, physics_revision, std::string(trimmed(compiler)), cpu_name(), laws};
}

std::unique_ptr<Observer> recorder(const std::string& path, std::uint64_t keyframe_spacing,
                                   const Provenance& made_by) {
  return std::make_unique<Recorder>(path, keyframe_spacing, made_by);
}

}  // namespace invar2d::harness
