#include "solver/dissection.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

/// Minimum degree does as well on a smaller net.
constexpr std::size_t fewest_to_cut = 600;
constexpr std::uint8_t most_cuts = 32;

class Dissection {
 public:
  Dissection(std::span<const std::vector<std::uint32_t>> neighbours, std::span<std::uint8_t> stages)
      : neighbours_(neighbours),
        stages_(stages),
        distances_(neighbours.size()),
        searches_(neighbours.size()) {}

  /// Cuts once each piece that the earlier cuts have left. False if none is worth it.
  bool cut_all(std::uint8_t stage) {
    const std::uint32_t earlier = search_;
    bool cut_some = false;
    for (std::uint32_t node = 0; node < stages_.size(); ++node) {
      if (stages_[node] == 0 && searches_[node] <= earlier) {
        cut_some = cut(node, stage) || cut_some;
      }
    }
    return cut_some;
  }

 private:
  /// Lists a piece by distance from that node. Returns twice the number of its edges.
  std::size_t search_from(std::uint32_t start) {
    searches_[start] = ++search_;
    distances_[start] = 0;
    piece_.assign(1, start);
    std::size_t ends = 0;
    for (std::size_t done = 0; done < piece_.size(); ++done) {
      const std::uint32_t node = piece_[done];
      for (const std::uint32_t other : neighbours_[node]) {
        ends += stages_[other] == 0 ? 1 : 0;
        if (stages_[other] == 0 && searches_[other] != search_) {
          searches_[other] = search_;
          distances_[other] = distances_[node] + 1;
          piece_.push_back(other);
        }
      }
    }
    return ends;
  }

  /// The separator is the nodes at the median distance from a far corner.
  bool cut(std::uint32_t node, std::uint8_t stage) {
    // A tree has one edge a node, and needs no cut. A net has 1.5 or more.
    if (2 * search_from(node) < 5 * piece_.size() || piece_.size() < fewest_to_cut) {
      return false;
    }
    search_from(piece_.back());
    const std::uint32_t median = distances_[piece_[piece_.size() / 2]];
    const std::size_t size = piece_.size();
    std::erase_if(piece_, [&](std::uint32_t each) { return distances_[each] != median; });
    // A hub has no thin separator, and a ladder gains nothing by one.
    if (piece_.size() * piece_.size() > 8 * size || piece_.size() < 4) {
      return false;
    }
    for (const std::uint32_t each : piece_) {
      stages_[each] = stage;
    }
    return true;
  }

  std::span<const std::vector<std::uint32_t>> neighbours_;
  std::span<std::uint8_t> stages_;
  std::vector<std::uint32_t> distances_;
  std::vector<std::uint32_t> searches_;  ///< the last to reach each node
  std::vector<std::uint32_t> piece_;
  std::uint32_t search_ = 0;
};

}  // namespace

void dissect(std::span<const std::vector<std::uint32_t>> neighbours,
             std::vector<std::uint8_t>& stages) {
  stages.assign(neighbours.size(), 0);
  if (neighbours.size() < fewest_to_cut) {
    return;
  }
  Dissection dissection(neighbours, stages);
  std::uint8_t stage = most_cuts;
  while (stage > 0 && dissection.cut_all(stage)) {
    --stage;
  }
}

}  // namespace invar2d::detail
