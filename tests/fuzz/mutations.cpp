#include "fuzz/mutations.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <invar2d/random.hpp>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/document.hpp"
#include "recording/blocks.hpp"
#include "world/stored_columns.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace invar2d::fuzz {
namespace {

using namespace harness;

std::size_t any_below(std::size_t count, Random& random) {
  return static_cast<std::size_t>(random.integer(0, static_cast<std::int64_t>(count) - 1));
}

void list_columns(detail::StoredColumn& column, std::vector<std::vector<std::uint64_t>*>& found) {
  if (!column.words.empty()) {
    found.push_back(&column.words);
  }
  for (auto& [name, part] : column.parts) {
    list_columns(*part, found);
  }
}

std::uint64_t changed_word(std::uint64_t word, Random& random) {
  using Limits = std::numeric_limits<double>;
  constexpr std::array reals{
      1e-300, 1e300, -1.0, Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  const std::array<std::uint64_t, 6> choices{
      word + 1,
      word - 1,
      any_below(32, random),
      word ^ (std::uint64_t{1} << any_below(64, random)),
      std::bit_cast<std::uint64_t>(random.between(-100, 100)),
      std::bit_cast<std::uint64_t>(reals[any_below(reals.size(), random)])};
  return choices[any_below(choices.size(), random)];
}

/// A keyframe begins with its snapshot, which has a checksum of its own.
std::string mutate_keyframe(const std::string& bytes, Random& random) {
  Unpacker values(bytes);
  const std::string snapshot(values.text());
  const std::string rest(values.rest());
  const bool in_snapshot = random.unit() < 0.3;
  std::string changed;
  put_text(changed,
           in_snapshot ? mutate_snapshot(snapshot, any_below(1U << 30U, random)) : snapshot);
  return changed + (in_snapshot ? rest : mutate_bytes(rest));
}

void list_values(Json& json, std::vector<Json*>& found) {
  found.push_back(&json);
  if (json.is_structured()) {
    for (Json& inner : json) {
      list_values(inner, found);
    }
  }
}

Json changed_number(double number, Random& random) {
  constexpr std::array extremes{0.0,   1.0,   2.0, 5e-324, 1e-300, 1e-150, 1e-16, 1e-8,
                                0.001, 1000., 1e8, 0x1p32, 1e16,   0x1p63, 1e150, 1.7e308};
  const double extreme = extremes[any_below(extremes.size(), random)];
  const std::array choices{extreme, extreme, -extreme, number + 1, -number, number / 2};
  const double chosen = choices[any_below(choices.size(), random)];
  return std::isfinite(chosen) ? Json(chosen) : Json(0);
}

}  // namespace

std::string mutate_json(const std::string& bytes, std::uint64_t seed) {
  Random random = Random::stream(seed, "json");
  if (random.unit() < 0.2) {
    return mutate_bytes(bytes);
  }
  Json root = parse_json(bytes, "corpus");
  std::vector<Json*> values;
  list_values(root, values);
  Json& value = *values[any_below(values.size(), random)];
  const Json other = *values[any_below(values.size(), random)];
  if (value.is_number() && random.unit() < 0.9) {
    value = changed_number(value.get<double>(), random);
  } else if (value.is_structured() && !value.empty() && random.unit() < 0.6) {
    value.erase(std::next(value.begin(), static_cast<int>(any_below(value.size(), random))));
  } else if (value.is_object() && other.is_object()) {
    value.update(other);
  } else if (value.is_array() && !value.empty() && random.unit() < 0.5) {
    value.push_back(Json(value.front()));
  } else {
    value = other;
  }
  return dump(root);
}

std::string mutate_json_lines(const std::string& bytes, std::uint64_t seed) {
  // With no line end before it, npos + 1 is the start.
  const std::size_t start = bytes.rfind('\n', seed % (bytes.size() + 1)) + 1;
  const std::size_t size = bytes.find('\n', start) - start;
  return std::string(bytes).replace(start, size, mutate_json(bytes.substr(start, size), seed));
}

std::string mutate_snapshot(const std::string& bytes, std::uint64_t seed) {
  Random random = Random::stream(seed, "snapshot");
  detail::StoredColumn root =
      detail::columns_from_bytes(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  std::vector<std::vector<std::uint64_t>*> columns;
  list_columns(root, columns);
  if (!columns.empty()) {
    std::vector<std::uint64_t>& words = *columns[any_below(columns.size(), random)];
    if (random.unit() < 0.1) {
      words.resize(any_below(words.size() + 2, random));
    } else {
      std::uint64_t& word = words[any_below(words.size(), random)];
      word = changed_word(word, random);
    }
  }
  const std::vector<std::uint8_t> changed = detail::columns_to_bytes(root);
  return {changed.begin(), changed.end()};
}

std::string mutate_recording(const std::string& bytes, std::uint64_t seed) {
  Random random = Random::stream(seed, "recording");
  std::vector<Block> blocks;
  BlockReader reader(bytes);
  while (const std::optional<Block> block = reader.next()) {
    blocks.push_back(*block);
  }
  if (blocks.empty()) {
    throw Error("it has no block");
  }
  Block& chosen = blocks[any_below(blocks.size(), random)];
  std::string packed;
  if (const double way = random.unit(); way < 0.05) {
    chosen = blocks[any_below(blocks.size(), random)];
  } else if (way < 0.1) {
    chosen.step = changed_word(chosen.step, random);
  } else {
    const std::string content = unpack(chosen.packed, 1U << 20U);
    packed = way < 0.15                           ? mutate_bytes(std::string(chosen.packed))
             : chosen.kind == BlockKind::keyframe ? pack(mutate_keyframe(content, random))
                                                  : pack(mutate_bytes(content));
    chosen.packed = packed;
  }
  BlockWriter writer;
  std::string changed = writer.opening();
  for (const Block& block : blocks) {
    changed += writer.frame(block);
  }
  return changed;
}

std::string mutate_bytes(std::string bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

}  // namespace invar2d::fuzz
