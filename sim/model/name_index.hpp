#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace invar2d::detail {

/// The slots of the bodies that have names, chained by the hashes of those. It is flat, as it is
/// copied with its catalog, and any number of bodies may share a name.
class NameIndex {
 public:
  void add(std::uint32_t body, std::string_view name);
  void remove(std::uint32_t body, std::string_view name);

  /// Calls `visit(body)` for at least each body of that name, which is not empty.
  template <class Visit>
  void for_each_namesake(std::string_view name, const Visit& visit) const {
    for (std::uint32_t body = heads_.empty() ? none : heads_[bucket_of(hash_of(name))];
         body != none; body = links_[body].next) {
      visit(body);
    }
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Link {
    std::uint32_t hash = 0;
    std::uint32_t previous = none;
    std::uint32_t next = none;
  };

  static std::uint32_t hash_of(std::string_view name);
  [[nodiscard]] std::size_t bucket_of(std::uint32_t hash) const {
    return hash & (heads_.size() - 1);
  }
  void chain(std::uint32_t body);
  void grow();

  std::vector<std::uint32_t> heads_;  ///< a power of two of them
  std::vector<Link> links_;           ///< by slot
  std::size_t count_ = 0;
};

}  // namespace invar2d::detail
