#include "world/stored_columns.hpp"

#include <algorithm>

#include "math/hashing.hpp"
#include "math/require.hpp"

namespace invar2d::detail {
namespace {

constexpr std::uint64_t snapshot_format = 1;
constexpr std::size_t stored_word_bytes = 8;
constexpr std::size_t longest_column_name = 128;

void append_word(std::vector<std::uint8_t>& bytes, std::uint64_t word) {
  const std::size_t start = bytes.size();
  bytes.resize(start + stored_word_bytes);
  for (std::size_t k = 0; k < stored_word_bytes; ++k) {
    bytes[start + k] = static_cast<std::uint8_t>(word >> (8 * k));
  }
}

std::span<const std::uint8_t> take_bytes(std::span<const std::uint8_t>& rest, std::uint64_t size) {
  require(size <= rest.size(), "the snapshot is cut short");
  const std::span<const std::uint8_t> taken = rest.first(size);
  rest = rest.subspan(size);
  return taken;
}

std::uint64_t take_word(std::span<const std::uint8_t>& rest) {
  const std::span<const std::uint8_t> bytes = take_bytes(rest, stored_word_bytes);
  std::uint64_t word = 0;
  for (std::size_t k = 0; k < stored_word_bytes; ++k) {
    word |= std::uint64_t{bytes[k]} << (8 * k);
  }
  return word;
}

void append_columns(std::vector<std::uint8_t>& bytes, const StoredColumn& column,
                    const std::string& path) {
  if (!column.words.empty()) {
    append_word(bytes, path.size());
    bytes.insert(bytes.end(), path.begin(), path.end());
    append_word(bytes, column.words.size());
    for (const std::uint64_t word : column.words) {
      append_word(bytes, word);
    }
  }
  for (const auto& [name, part] : column.parts) {
    append_columns(bytes, *part, path.empty() ? name : std::string(path).append(".").append(name));
  }
}

StoredColumn& column_at(StoredColumn& root, std::string_view path) {
  const std::size_t dot = path.find('.');
  StoredColumn& first = root[path.substr(0, dot)];
  return dot == std::string_view::npos ? first : column_at(first, path.substr(dot + 1));
}

}  // namespace

StoredColumn& StoredColumn::operator[](std::string_view name) {
  auto found = parts.find(name);
  if (found == parts.end()) {
    found = parts.emplace(name, std::make_unique<StoredColumn>()).first;
  }
  return *found->second;
}

bool StoredColumn::read_evenly() const {
  return (words_read == 0 || words_read == words.size()) &&
         std::all_of(parts.begin(), parts.end(),
                     [](const auto& part) { return part.second->read_evenly(); });
}

std::vector<std::uint8_t> columns_to_bytes(const StoredColumn& root) {
  std::vector<std::uint8_t> bytes;
  append_word(bytes, snapshot_format);
  append_columns(bytes, root, "");
  append_word(bytes, hash_bytes(bytes.data(), bytes.size(), 0));
  return bytes;
}

StoredColumn columns_from_bytes(std::span<const std::uint8_t> bytes) {
  require(bytes.size() >= 2 * stored_word_bytes, "the snapshot is cut short");
  std::span<const std::uint8_t> rest = take_bytes(bytes, bytes.size() - stored_word_bytes);
  require(take_word(bytes) == hash_bytes(rest.data(), rest.size(), 0),
          "the snapshot is damaged: its checksum is wrong");
  require(take_word(rest) == snapshot_format, "the snapshot is of a newer format");

  StoredColumn root;
  while (!rest.empty()) {
    const std::span<const std::uint8_t> name = take_bytes(rest, take_word(rest));
    require(name.size() <= longest_column_name, "the snapshot has a field with too long a name");
    std::vector<std::uint64_t>& words =
        column_at(root, std::string(name.begin(), name.end())).words;
    const std::uint64_t count = take_word(rest);
    require(words.empty(), "the snapshot has a field twice");
    require(count <= rest.size() / stored_word_bytes, "the snapshot is cut short");
    words.resize(count);
    for (std::uint64_t& word : words) {
      word = take_word(rest);
    }
  }
  return root;
}

}  // namespace invar2d::detail
