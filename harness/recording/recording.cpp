#include "recording/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "io/text.hpp"
#include "io/text_file.hpp"
#include "platform/paths.hpp"
#include "recording/blocks.hpp"

namespace invar2d::harness {
namespace {

void require_sound(bool sound, const char* cause) {
  if (!sound) {
    throw Error(cause);
  }
}

Provenance read_provenance(const std::string& bytes) {
  Unpacker values(bytes);
  Provenance made_by;
  made_by.physics_revision = static_cast<std::uint32_t>(values.word());
  made_by.program_version = values.text();
  made_by.compiler = values.text();
  made_by.cpu = values.text();
  if (!values.rest().empty()) {
    const std::uint64_t laws = values.word();
    require_sound(laws <= static_cast<std::uint64_t>(LawMode::all), "its laws have no such mode");
    made_by.laws = static_cast<LawMode>(laws);
  }
  made_by.live = !values.rest().empty() && values.word() != 0;
  return made_by;
}

void read_steps(const Block& block, bool has_digests, Recording& recording) {
  require_sound(block.step == recording.hashes.size() &&
                    (!has_digests ||
                     (!recording.digests.empty() && recording.digests.back().step == block.step)),
                "it is out of place");
  unpack_steps(block.packed, recording.hashes, recording.inputs);
  require_sound(recording.inputs.empty() || recording.inputs.back().step < recording.steps(),
                "an input comes after its last step");
}

/// `index` counts the blocks before this one.
void read_block(const Block& block, std::size_t index, bool has_digests, Recording& recording) {
  const bool at_last_state = block.step + 1 == recording.hashes.size() && !recording.hashes.empty();
  require_sound((block.kind == BlockKind::provenance) == (index == 0) &&
                    (block.kind == BlockKind::scenario) == (index == 1),
                "it is out of place");
  switch (block.kind) {
    case BlockKind::provenance:
      recording.made_by = read_provenance(unpack(block.packed, max_text_bytes));
      break;
    case BlockKind::scenario:
      recording.scenario = unpack(block.packed, 2 * max_text_bytes);
      break;
    case BlockKind::steps:
      read_steps(block, has_digests, recording);
      break;
    case BlockKind::digests:
      require_sound(has_digests && block.step == recording.hashes.size(), "it is out of place");
      recording.digests.push_back({block.step, block.packed});
      break;
    case BlockKind::keyframe:
      require_sound(at_last_state, "it is out of place");
      recording.keyframes.push_back({block.step, block.packed});
      break;
    case BlockKind::end:
      require_sound(at_last_state, "it is out of place");
      recording.cut_short = false;
      break;
  }
}

void read_blocks(std::string_view bytes, Recording& recording) {
  BlockReader reader(bytes);
  recording.cut_short = true;
  // Growing these bit by bit would be most of the time that a seek takes.
  const std::size_t words = std::min<std::size_t>(bytes.size() / word_bytes, 1U << 20U);
  recording.hashes.reserve(words);
  recording.inputs.reserve(words / 8);
  try {
    for (std::size_t index = 0; recording.cut_short; ++index) {
      const std::optional<Block> block = reader.next();
      if (!block) {
        break;
      }
      read_block(*block, index, reader.version() > 1, recording);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("the block at byte {} is damaged: {}", reader.offset(), error.what()));
  }
  require_sound(!recording.hashes.empty(), "it is cut short before its first state");
  require_sound(recording.cut_short || reader.at_end(), "it is damaged: bytes follow its end");
}

}  // namespace

const PackedBlock* block_before(std::span<const PackedBlock> blocks, std::uint64_t step) {
  const auto after = std::ranges::upper_bound(blocks, step, {}, &PackedBlock::step);
  return after == blocks.begin() ? nullptr : &*(after - 1);
}

std::string pack_provenance(const Provenance& made_by) {
  std::string bytes;
  put_word(bytes, made_by.physics_revision);
  put_text(bytes, made_by.program_version);
  put_text(bytes, made_by.compiler);
  put_text(bytes, made_by.cpu);
  put_word(bytes, static_cast<std::uint64_t>(made_by.laws));
  put_word(bytes, made_by.live ? 1 : 0);
  return pack(bytes);
}

std::string pack_steps(std::span<const std::uint64_t> hashes, std::span<const InputChange> inputs) {
  std::string bytes;
  put_word(bytes, hashes.size());
  for (const std::uint64_t hash : hashes) {
    put_word(bytes, hash);
  }
  for (const InputChange& change : inputs) {
    put_word(bytes, change.step);
    put_text(bytes, change.action);
    put_real(bytes, change.value);
  }
  return pack(bytes, true);
}

void unpack_steps(std::string_view packed, std::vector<std::uint64_t>& hashes,
                  std::vector<InputChange>& inputs) {
  const std::string bytes = unpack(packed, max_text_bytes);
  Unpacker values(bytes);
  const std::size_t count = values.count();
  require_sound(count > 0, "it has no steps");
  for (std::size_t k = 0; k < count; ++k) {
    hashes.push_back(values.word());
  }
  while (!values.rest().empty()) {
    InputChange change;
    change.step = values.word();
    change.action = values.text();
    change.value = values.real();
    require_sound(
        std::isfinite(change.value) && (inputs.empty() || inputs.back().step <= change.step),
        "an input is out of order, or no number");
    inputs.push_back(std::move(change));
  }
}

bool is_recording(const std::string& path) {
  if (lower_case(as_path(path).extension().string()) == ".rec") {
    return true;
  }
  // Looking into a pipe would use its bytes up.
  std::string first(recording_signature.size(), '\0');
  if (std::error_code ignored; std::filesystem::is_regular_file(as_path(path), ignored)) {
    std::ifstream(as_path(path), std::ios::binary)
        .read(first.data(), static_cast<std::streamsize>(first.size()));
  }
  return first == recording_signature;
}

Recording parse_recording(std::string bytes, const std::string& file) {
  Recording recording{file, std::make_shared<const std::string>(std::move(bytes))};
  try {
    read_blocks(*recording.bytes, recording);
  } catch (const Error& error) {
    throw InputError({file}, error.what());
  }
  return recording;
}

Recording read_recording(const std::string& path) {
  ByteReader file(path);
  std::string bytes;
  if (std::error_code error; std::filesystem::is_regular_file(as_path(path), error)) {
    constexpr std::uintmax_t most_reserved = 64U << 20U;
    bytes.reserve(std::min(std::filesystem::file_size(as_path(path), error), most_reserved));
  }
  for (std::string_view part = file.next(); !part.empty(); part = file.next()) {
    bytes += part;
    if (!recording_signature.starts_with(bytes.substr(0, recording_signature.size()))) {
      break;
    }
  }
  return parse_recording(std::move(bytes), path);
}

std::string cut_short_message(const Recording& recording) {
  return fmt::format(
      "{} is cut short: {} after {} steps", recording.file,
      recording.made_by.live ? "its host stopped without `finish`" : "its last whole block ends",
      recording.steps());
}

RunSpec recorded_run(const Recording& recording, std::span<const GameType> games,
                     const std::vector<std::string>& sets) {
  RunSpec spec{.scenario = parse_scenario(recording.scenario, recording.file,
                                          {.steps = recording.steps(), .sets = sets},
                                          Document::Places::keys),
               .input = InputSource::listed(recording.inputs),
               .games = games,
               .cut_short = recording.cut_short,
               .absence_fails = recording.made_by.live};
  if (recording.cut_short) {
    spec.scenario.warnings.push_back(cut_short_message(recording));
  }
  return spec;
}

}  // namespace invar2d::harness
