#include "model/name_index.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace invar2d::detail {

std::uint32_t NameIndex::hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
}

void NameIndex::chain(std::uint32_t body) {
  Link& link = links_[body];
  link.previous = none;
  link.next = std::exchange(heads_[bucket_of(link.hash)], body);
  if (link.next != none) {
    links_[link.next].previous = body;
  }
}

void NameIndex::grow() {
  std::vector<std::uint32_t> earlier(std::max<std::size_t>(2 * heads_.size(), 16), none);
  heads_.swap(earlier);
  for (std::uint32_t body : earlier) {
    while (body != none) {
      chain(std::exchange(body, links_[body].next));
    }
  }
}

void NameIndex::add(std::uint32_t body, std::string_view name) {
  if (name.empty()) {
    return;
  }
  if (count_ == heads_.size()) {
    grow();
  }
  links_.resize(std::max<std::size_t>(links_.size(), body + 1));
  links_[body].hash = hash_of(name);
  chain(body);
  ++count_;
}

void NameIndex::remove(std::uint32_t body, std::string_view name) {
  if (name.empty()) {
    return;
  }
  const Link& link = links_[body];
  (link.previous != none ? links_[link.previous].next : heads_[bucket_of(link.hash)]) = link.next;
  if (link.next != none) {
    links_[link.next].previous = link.previous;
  }
  --count_;
}

}  // namespace invar2d::detail
