#pragma once

#include <cstddef>
#include <invar2d/world.hpp>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace invar2d::harness {

/// Which of a step's events or touches involve a name, a group or a part, so that many checks or
/// triggers need not each read them all.
class Mentions {
 public:
  /// The places of at least those that involve all of the words, in rising order. The world and the
  /// items must be the same in each call. The answer lasts until the next.
  template <class Item>
  std::span<const std::size_t> of(std::span<const std::string> words, const World& world,
                                  const std::vector<Item>& items);

 private:
  void note(std::string_view word, std::size_t place);

  std::size_t calls_ = 0;
  std::vector<std::size_t> all_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

/// What the metrics of one step share.
struct StepMentions {
  Mentions in_contacts;
  Mentions in_body_events;
  Mentions in_touches;
  std::optional<std::vector<Touch>> touches;
};

}  // namespace invar2d::harness
