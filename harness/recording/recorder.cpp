#include "recording/recorder.hpp"

#include <optional>

#include "io/text.hpp"
#include "platform/machine.hpp"
#include "recording/recording_writer.hpp"

namespace invar2d::harness {
namespace {

class Recorder final : public Observer {
 public:
  Recorder(std::string path, std::uint64_t keyframe_spacing, Provenance made_by)
      : path_(std::move(path)), spacing_(keyframe_spacing), made_by_(std::move(made_by)) {}

  void start(const Session& session) override {
    writer_.emplace(path_, spacing_, made_by_, session);
  }
  void after_step(const Session& session) override { writer_->add(session); }
  void end(const Session& session, const RunReport& report) override {
    if (!report.stopped) {
      writer_->finish(session);
    }
    writer_.reset();
  }

 private:
  std::string path_;
  std::uint64_t spacing_;
  Provenance made_by_;
  std::optional<RecordingWriter> writer_;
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
