#include "recording/keyframe.hpp"

#include <algorithm>
#include <array>

#include "recording/blocks.hpp"

namespace invar2d::harness {
namespace {

/// Enough for the most bodies that a scenario may have.
constexpr std::uint64_t most_keyframe_bytes = std::uint64_t{16} << 30U;

/// The one list of what a keyframe holds after the world, for writing and for reading.
template <typename Codec, typename State>
void code_session(Codec& codec, State& state) {
  codec.list(state.held, [&](auto& value) { codec(value); });
  codec.list(state.firings, [&](auto& firing) {
    codec(firing.entry, firing.a.index, firing.a.generation, firing.b.index, firing.b.generation);
  });
  codec.list(state.casts, [&](auto& cast) {
    codec(cast.name, cast.hit, cast.body, cast.fraction);
    codec(cast.point.x(), cast.point.y(), cast.normal.x(), cast.normal.y());
  });
  codec.list(state.gate.checks, [&](auto& check) {
    codec(check.events, check.named, check.seen, check.failing, check.since, check.value,
          check.text);
  });
}

template <typename Codec, typename State>
void code_broken_gates(Codec& codec, State& state) {
  codec.list(state.broken, [&](auto& gate) { codec(gate.metric, gate.since); });
}

/// The points of the firings, and the names of the joints.
template <typename Codec, typename Firings, typename Names>
void code_joins(Codec& codec, Firings& firings, Names& names) {
  for (auto& firing : firings) {
    codec(firing.point.x(), firing.point.y());
  }
  codec.list(names,
             [&](auto& named) { codec(named.first, named.second.index, named.second.generation); });
}

template <typename Codec, typename State>
void code_failure_courses(Codec& codec, State& state) {
  for (auto& check : state.checks) {
    codec(check.course.first_value, check.course.value_since);
  }
  for (auto& gate : state.broken) {
    codec(gate.course.first_value, gate.course.value_since, gate.worst);
  }
}

/// Release 0.1 had no list of broken gates. It ended the list of checks with these.
void name_gates_of_first_release(GateState& state) {
  constexpr std::array<std::string_view, 9> metrics{
      "residual.mass",          "residual.momentum", "residual.angular_momentum",
      "residual.energy",        "split.mass",        "split.momentum",
      "split.angular_momentum", "split.energy",      "finite"};
  if (state.checks.size() < metrics.size()) {
    throw Error("it lacks the default gates");
  }
  const std::size_t own = state.checks.size() - metrics.size();
  for (std::size_t k = 0; k < metrics.size(); ++k) {
    if (const CheckMemory& memory = state.checks[own + k]; memory.failing) {
      state.broken.push_back({std::string(metrics[k]), memory.since});
    }
  }
  state.checks.resize(own);
}

struct KeyframeWriter {
  std::string bytes;

  void code(double real) { put_real(bytes, real); }
  void code(const std::string& text) { put_text(bytes, text); }
  void code(std::integral auto whole) { put_word(bytes, whole); }

  void operator()(const auto&... values) { (code(values), ...); }
  void list(const auto& items, const auto& code_item) {
    code(items.size());
    std::for_each(items.begin(), items.end(), code_item);
  }
  void blob(const std::vector<std::uint8_t>& blob) {
    code(blob.size());
    bytes.append(blob.begin(), blob.end());
  }
};

struct KeyframeReader {
  Unpacker bytes;

  void code(double& real) { real = bytes.real(); }
  void code(std::string& text) { text = bytes.text(); }
  template <std::integral Whole>
  void code(Whole& whole) {
    whole = static_cast<Whole>(bytes.word());
  }

  void operator()(auto&... values) { (code(values), ...); }
  void list(auto& items, const auto& code_item) {
    for (std::size_t count = bytes.count(); count > 0; --count) {
      code_item(items.emplace_back());
    }
  }
  std::vector<std::uint8_t> blob() {
    const std::string_view blob = bytes.text();
    return {blob.begin(), blob.end()};
  }
};

}  // namespace

std::string pack_keyframe(const SessionState& state) {
  KeyframeWriter writer;
  writer.blob(state.world.encode());
  writer.blob(state.game);
  code_session(writer, state);
  code_broken_gates(writer, state.gate);
  if (state.joints) {
    code_joins(writer, state.firings, *state.joints);
    code_failure_courses(writer, state.gate);
  }
  return pack(writer.bytes);
}

SessionState unpack_keyframe(const Keyframe& keyframe) {
  const std::string bytes = unpack(keyframe.packed, most_keyframe_bytes);
  KeyframeReader reader{Unpacker(bytes)};
  SessionState state;
  state.world = Snapshot::decode(reader.blob());
  state.game = reader.blob();
  code_session(reader, state);
  if (reader.bytes.rest().empty()) {
    name_gates_of_first_release(state.gate);
  } else {
    code_broken_gates(reader, state.gate);
  }
  if (!reader.bytes.rest().empty()) {
    std::vector<std::pair<std::string, JointId>> names;
    code_joins(reader, state.firings, names);
    state.joints.emplace(names.begin(), names.end());
  }
  if (!reader.bytes.rest().empty()) {
    code_failure_courses(reader, state.gate);
  }
  return state;
}

}  // namespace invar2d::harness
