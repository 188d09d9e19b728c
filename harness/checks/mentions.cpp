#include "checks/mentions.hpp"

#include <numeric>

#include "checks/identity.hpp"

namespace invar2d::harness {
namespace {

/// For no more, reading all is quicker than sorting them.
constexpr std::size_t few_calls = 8;

std::vector<Identity> identities_in(const World& /*world*/, const BodyEvent& event) {
  return {{event.name, event.group}};
}

template <class Pair>
std::vector<Identity> identities_in(const World& world, const Pair& pair) {
  return {identify(world, pair.a, pair.part_a), identify(world, pair.b, pair.part_b)};
}

}  // namespace

void Mentions::note(std::string_view word, std::size_t place) {
  std::vector<std::size_t>& places = places_[std::string(word)];
  if (places.empty() || places.back() != place) {
    places.push_back(place);
  }
}

template <class Item>
std::span<const std::size_t> Mentions::of(std::span<const std::string> words, const World& world,
                                          const std::vector<Item>& items) {
  if (++calls_ == 1) {
    all_.resize(items.size());
    std::iota(all_.begin(), all_.end(), 0);
  }
  if (calls_ <= few_calls || items.empty()) {
    return all_;
  }
  for (std::size_t place = 0; calls_ == few_calls + 1 && place < items.size(); ++place) {
    for (const Identity& each : identities_in(world, items[place])) {
      note(each.name, place);
      note(each.group, place);
      note(each.part, place);
    }
  }
  std::span<const std::size_t> fewest = all_;
  for (const std::string& word : words) {
    const auto found = places_.find(word);
    if (found == places_.end()) {
      return {};
    }
    fewest = found->second.size() < fewest.size() ? found->second : fewest;
  }
  return fewest;
}

using Words = std::span<const std::string>;
using Places = std::span<const std::size_t>;
template Places Mentions::of(Words, const World&, const std::vector<ContactEvent>&);
template Places Mentions::of(Words, const World&, const std::vector<BodyEvent>&);
template Places Mentions::of(Words, const World&, const std::vector<Touch>&);

}  // namespace invar2d::harness
