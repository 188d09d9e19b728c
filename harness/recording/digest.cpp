#include "recording/digest.hpp"

#include <algorithm>
#include <optional>

#include "io/text_file.hpp"
#include "recording/blocks.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t world_hash_bytes = 4;
constexpr std::size_t body_sum_bytes = 3;

/// The lowest byte of every value, then the next of every value, and so on. Bytes that seldom
/// change then stand in runs, and pack to almost nothing.
void put_planes(std::string& bytes, std::size_t count, std::size_t width, const auto& value_at) {
  const std::size_t start = bytes.size();
  bytes.resize(start + count * width);
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint64_t value = value_at(k);
    for (std::size_t plane = 0; plane < width; ++plane) {
      bytes[start + plane * count + k] = static_cast<char>(value >> (8 * plane));
    }
  }
}

void take_planes(Unpacker& values, std::size_t count, std::size_t width, const auto& take) {
  const std::string_view bytes = values.bytes(count * width);
  for (std::size_t k = 0; k < count; ++k) {
    std::uint64_t value = 0;
    for (std::size_t plane = 0; plane < width; ++plane) {
      value |= std::uint64_t{static_cast<unsigned char>(bytes[plane * count + k])} << (8 * plane);
    }
    take(k, value);
  }
}

struct FieldColumn {
  const FieldDigest* first = nullptr;
  std::vector<std::optional<std::uint64_t>> words;  ///< the items of an empty list have none
};

std::vector<FieldColumn> field_columns(std::span<const StateDigest> digests) {
  std::vector<FieldColumn> columns;
  for (std::size_t k = 0; k < digests.size(); ++k) {
    for (const FieldDigest& field : digests[k].fields) {
      auto column = std::ranges::find_if(columns, [&](const FieldColumn& each) {
        return each.first->kind == field.kind && each.first->name == field.name;
      });
      if (column == columns.end()) {
        column = columns.insert(column, {&field, decltype(FieldColumn::words)(digests.size())});
      }
      column->words[k] = field.word;
    }
  }
  return columns;
}

}  // namespace

StateDigest digest_of(const Session& session) {
  StateDigest digest{static_cast<std::uint32_t>(session.world().hash()),
                     body_sums(session.world())};
  if (session.rules() != nullptr) {
    digest.fields = digest_game(*session.rules());
  }
  if (!session.actions().empty()) {
    digest.fields.push_back(
        {"input", FieldDigest::Kind::checksum, session.held_hash() & FieldDigest::checksum_mask});
  }
  return digest;
}

std::string pack_digests(std::span<const StateDigest> digests) {
  const std::size_t count = digests.size();
  std::string bytes;
  put_word(bytes, count);
  put_planes(bytes, count, world_hash_bytes, [&](std::size_t k) { return digests[k].world; });
  for (std::size_t sum = 0; sum < std::tuple_size_v<BodySums>; ++sum) {
    put_planes(bytes, count, body_sum_bytes, [&](std::size_t k) { return digests[k].bodies[sum]; });
  }
  for (const FieldColumn& column : field_columns(digests)) {
    put_text(bytes, column.first->name);
    put_word(bytes, static_cast<std::uint64_t>(column.first->kind));
    put_planes(bytes, count, 1, [&](std::size_t k) { return column.words[k] ? 1U : 0U; });
    put_planes(bytes, count, word_bytes,
               [&](std::size_t k) { return column.words[k].value_or(0); });
  }
  return pack(bytes);
}

std::vector<StateDigest> unpack_digests(std::string_view packed) {
  const std::string bytes = unpack(packed, max_text_bytes);
  Unpacker values(bytes);
  const std::size_t count = values.count();
  std::vector<StateDigest> digests(count);
  take_planes(values, count, world_hash_bytes, [&](std::size_t k, std::uint64_t hash) {
    digests[k].world = static_cast<std::uint32_t>(hash);
  });
  for (std::size_t sum = 0; sum < std::tuple_size_v<BodySums>; ++sum) {
    take_planes(values, count, body_sum_bytes, [&](std::size_t k, std::uint64_t value) {
      digests[k].bodies[sum] = static_cast<std::uint32_t>(value);
    });
  }
  while (!values.rest().empty()) {
    const std::string name(values.text());
    const std::uint64_t kind = values.word();
    if (kind > static_cast<std::uint64_t>(FieldDigest::Kind::checksum)) {
      throw Error("a field is of no known kind");
    }
    const std::string_view present = values.bytes(count);
    take_planes(values, count, word_bytes, [&](std::size_t k, std::uint64_t word) {
      if (present[k] != 0) {
        digests[k].fields.push_back({name, static_cast<FieldDigest::Kind>(kind), word});
      }
    });
  }
  return digests;
}

}  // namespace invar2d::harness
