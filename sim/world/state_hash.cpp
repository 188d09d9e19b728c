#include <array>
#include <bit>

#include "math/hashing.hpp"
#include "world/engine.hpp"
#include "world/fields.hpp"

namespace invar2d {
namespace {

/// Hashes records number by number, as the padding between their members holds nothing certain.
class StateHasher {
 public:
  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      add_word(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<Value>) {
      add_word(value);
    } else if constexpr (requires { value.front() + 0; }) {
      add_word(detail::hash_bytes(value.data(), value.size() * sizeof(value.front()), 0));
    } else if constexpr (requires { value.size(); }) {
      add_word(value.size());
      for (const auto& element : value) {
        add(element);
      }
    } else if constexpr (!requires { value.get(); }) {
      detail::for_each_member(
          [this](const char* /*name*/, const auto& member) { this->add(member); }, value);
    }
  }

  std::uint64_t finish() {
    hash_ = detail::hash_bytes(words_.data(), count_ * sizeof(std::uint64_t), hash_);
    count_ = 0;
    return hash_;
  }

 private:
  void add_word(std::uint64_t word) {
    words_[count_++] = word;
    if (count_ == words_.size()) {
      finish();
    }
  }

  std::array<std::uint64_t, 128> words_{};
  std::size_t count_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace

std::uint64_t World::hash() const {
  StateHasher hasher;
  for_each_field(
      [&](detail::Field field, const auto& member) {
        if (field.kind != detail::Field::Kind::record) {
          hasher.add(member);
        }
      },
      engine_->state);
  return hasher.finish();
}

}  // namespace invar2d
