#include "rules/game_state.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

namespace invar2d::harness {
namespace {

constexpr std::uint64_t game_state_version = 1;
constexpr std::size_t bytes_per_word = 8;

/// Reduces every field to 64-bit words, which a visitor may read or replace.
class WordFields : public Fields {
 public:
  void field(std::string_view name, double& value) final { real(name, "", value); }
  void field(std::string_view name, std::int64_t& value) final { whole(name, "", value); }
  void field(std::string_view name, bool& value) final { whole(name, "", value); }
  void field(std::string_view name, Vec2& value) final {
    real(name, "x", value.x());
    real(name, "y", value.y());
  }
  void field(std::string_view name, Random& value) final {
    whole(name, "seed", value.seed);
    whole(name, "purpose", value.purpose);
    whole(name, "draws", value.draws);
  }
  void field(std::string_view name, BodyId& value) final {
    whole(name, "index", value.index);
    whole(name, "generation", value.generation);
  }

 protected:
  struct Word {
    std::string_view name;
    std::string_view part;
    std::uint64_t bits = 0;
    double shown = 0;
    FieldDigest::Kind kind = FieldDigest::Kind::whole;
  };

  /// Returns the bits that the word is to have.
  virtual std::uint64_t visit(const Word& word) = 0;

  std::size_t begin_list(std::string_view name, std::size_t length) override {
    whole(name, "length", length);
    return length;
  }
  void next_item() override {}
  void end_list() override {}

 private:
  void real(std::string_view name, std::string_view part, double& value) {
    value = std::bit_cast<double>(
        visit({name, part, std::bit_cast<std::uint64_t>(value), value, FieldDigest::Kind::real}));
  }

  template <typename Whole>
  void whole(std::string_view name, std::string_view part, Whole& value) {
    constexpr auto kind =
        std::is_same_v<Whole, bool> ? FieldDigest::Kind::flag : FieldDigest::Kind::whole;
    value = static_cast<Whole>(
        visit({name, part, static_cast<std::uint64_t>(value), static_cast<double>(value), kind}));
  }
};

/// Writes the version and then the words, each with its lowest byte first.
class StateWriter final : public WordFields {
 public:
  StateWriter() { append(game_state_version); }

  std::vector<std::uint8_t> take() { return std::move(bytes_); }

 private:
  std::uint64_t visit(const Word& word) override {
    append(word.bits);
    return word.bits;
  }

  void append(std::uint64_t bits) {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + bytes_per_word);
    for (std::size_t k = 0; k < bytes_per_word; ++k) {
      bytes_[start + k] = static_cast<std::uint8_t>(bits >> (8 * k));
    }
  }

  std::vector<std::uint8_t> bytes_;
};

class StateReader final : public WordFields {
 public:
  explicit StateReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  void read_into(Rules& rules) {
    if (next_word() != game_state_version) {
      throw Error("the saved state of the game is damaged, or of a newer version");
    }
    rules.state(*this);
    require(rest_.empty());
  }

 private:
  static void require(bool fits) {
    if (!fits) {
      throw Error("the saved state of the game is damaged, or its rules have other fields now");
    }
  }

  std::uint64_t visit(const Word& /*word*/) override { return next_word(); }

  std::size_t begin_list(std::string_view /*name*/, std::size_t /*length*/) override {
    const std::uint64_t length = next_word();
    require(length <= rest_.size() / bytes_per_word);
    return static_cast<std::size_t>(length);
  }

  std::uint64_t next_word() {
    require(rest_.size() >= bytes_per_word);
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < bytes_per_word; ++k) {
      bits |= std::uint64_t{rest_[k]} << (8 * k);
    }
    rest_ = rest_.subspan(bytes_per_word);
    return bits;
  }

  std::span<const std::uint8_t> rest_;
};

struct NamedWord {
  std::string path;
  std::uint64_t bits = 0;
  double shown = 0;
};

class StateLister final : public WordFields {
 public:
  std::vector<NamedWord> take() { return std::move(words_); }

 private:
  struct OpenList {
    std::string path;
    std::size_t item = 0;
  };

  static std::string joined(const std::string& path, std::string_view name) {
    return name.empty() ? path : path + "." + std::string(name);
  }

  [[nodiscard]] std::string path_of(std::string_view name) const {
    if (lists_.empty()) {
      return joined("game", name);
    }
    return joined(joined(lists_.back().path, std::to_string(lists_.back().item)), name);
  }

  std::uint64_t visit(const Word& word) override {
    words_.push_back({joined(path_of(word.name), word.part), word.bits, word.shown});
    return word.bits;
  }
  std::size_t begin_list(std::string_view name, std::size_t length) override {
    WordFields::begin_list(name, length);
    lists_.push_back({path_of(name)});
    return length;
  }
  void next_item() override { ++lists_.back().item; }
  void end_list() override { lists_.pop_back(); }

  std::vector<OpenList> lists_;
  std::vector<NamedWord> words_;
};

std::vector<NamedWord> named_words(Rules& rules) {
  StateLister lister;
  rules.state(lister);
  return lister.take();
}

class StateDigester final : public WordFields {
 public:
  std::vector<FieldDigest> take() {
    for (FieldDigest& digest : digests_) {
      digest.word &=
          digest.kind == FieldDigest::Kind::checksum ? FieldDigest::checksum_mask : ~0ULL;
    }
    return std::move(digests_);
  }

 private:
  std::uint64_t visit(const Word& word) override {
    const bool is_length = word.part == "length";
    const std::size_t size = path_.size();
    path_.append(word.name.empty() ? "" : ".").append(word.name).append(is_length ? ".length" : "");
    const auto known = std::ranges::find(digests_, path_, &FieldDigest::name);
    if (known != digests_.end()) {
      known->kind = FieldDigest::Kind::checksum;
      known->word = hash_word(word.bits, known->word);
    } else if (lists_.empty() && (word.part.empty() || is_length)) {
      digests_.push_back({path_, word.kind, word.bits});
    } else {
      digests_.push_back({path_, FieldDigest::Kind::checksum, hash_word(word.bits, 0)});
    }
    path_.resize(size);
    return word.bits;
  }
  std::size_t begin_list(std::string_view name, std::size_t length) override {
    WordFields::begin_list(name, length);
    lists_.push_back(path_.size());
    path_.append(".").append(name.empty() ? "items" : name);
    return length;
  }
  void end_list() override {
    path_.resize(lists_.back());
    lists_.pop_back();
  }

  std::string path_ = "game";
  std::vector<std::size_t> lists_;  ///< the size of the path outside each that is open
  std::vector<FieldDigest> digests_;
};

class StateReporter final : public Fields {
 public:
  void field(std::string_view name, double& value) override { add(name, value); }
  void field(std::string_view name, std::int64_t& value) override { add(name, value); }
  void field(std::string_view name, bool& value) override { add(name, value); }
  void field(std::string_view name, Vec2& value) override { add(name, value); }
  void field(std::string_view /*name*/, Random& /*value*/) override {}
  void field(std::string_view /*name*/, BodyId& /*value*/) override {}

  std::vector<GameValue> take() { return std::move(values_); }

 private:
  void add(std::string_view name, const decltype(GameValue::value)& value) {
    if (open_lists_ == 0) {
      values_.push_back({std::string(name), value});
    }
  }
  std::size_t begin_list(std::string_view name, std::size_t length) override {
    add(name, static_cast<std::int64_t>(length));
    ++open_lists_;
    return length;
  }
  void next_item() override {}
  void end_list() override { --open_lists_; }

  int open_lists_ = 0;
  std::vector<GameValue> values_;
};

}  // namespace

std::vector<std::uint8_t> save_game(Rules& rules) {
  StateWriter writer;
  rules.state(writer);
  return writer.take();
}

void restore_game(Rules& rules, std::span<const std::uint8_t> bytes) {
  const std::vector<std::uint8_t> before = save_game(rules);
  try {
    StateReader(bytes).read_into(rules);
  } catch (const Error&) {
    StateReader(before).read_into(rules);
    throw;
  }
}

std::uint64_t hash_game(Rules& rules, std::uint64_t seed) {
  const std::vector<std::uint8_t> bytes = save_game(rules);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_word(std::uint64_t word, std::uint64_t seed) {
  std::array<std::uint8_t, sizeof word> bytes{};
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    bytes[k] = static_cast<std::uint8_t>(word >> (8 * k));
  }
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::vector<FieldDigest> digest_game(Rules& rules) {
  StateDigester digester;
  rules.state(digester);
  return digester.take();
}

std::vector<GameValue> report_game(Rules& rules) {
  StateReporter reporter;
  rules.state(reporter);
  return reporter.take();
}

std::vector<Difference> game_differences(Rules& a, Rules& b) {
  std::map<std::string, NamedWord> others;
  for (const NamedWord& word : named_words(b)) {
    others.emplace(word.path, word);
  }
  std::vector<Difference> differences;
  for (const NamedWord& word : named_words(a)) {
    // An item that only one side has shows as a difference in the length of its list.
    const auto other = others.find(word.path);
    if (other != others.end() && other->second.bits != word.bits) {
      differences.push_back({"", word.path, word.shown, other->second.shown});
    }
  }
  return differences;
}

}  // namespace invar2d::harness
