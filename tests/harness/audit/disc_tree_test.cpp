#include "audit/disc_tree.hpp"

#include <gtest/gtest.h>

#include <invar2d/random.hpp>

namespace invar2d::harness {
namespace {

TEST(DiscTree, FindsTheSetsAndSpeedsThatAllPairsGive) {
  DiscTree tree;
  for (std::uint64_t round = 0; round < 40; ++round) {
    // The second round of a seed is a little wider, so it is fitted to the first one's tree.
    const std::uint64_t seed = round / 2;
    const double wider = round % 2 == 0 ? 1 : 1.1;
    Random random = Random::stream(seed, "discs");
    const Surroundings around{.period = seed % 2 == 0 ? V2{} : V2{40, 30}};
    const auto any_disc = [&](std::uint32_t owner) {
      const double size = random.unit();
      return DiscTree::Disc{{wider * random.between(-5, 45), random.between(-5, 35)},
                            0.2 + (owner == 0 ? 20 : 2) * size * size * size,
                            owner,
                            random.unit()};
    };
    const auto touch = [&](const DiscTree::Disc& a, const DiscTree::Disc& b) {
      return length(around.nearest(a.centre - b.centre)) <= a.radius + b.radius;
    };
    std::vector<DiscTree::Disc> discs;
    tree.clear();
    detail::DisjointSets expected;
    expected.clear(150);
    for (std::uint32_t k = 0; k < 150; ++k) {
      const DiscTree::Disc disc = any_disc(k);
      tree.add(disc, around.period);
      for (const DiscTree::Disc& other : discs) {
        if (touch(disc, other)) {
          expected.unite(k, other.owner);
        }
      }
      discs.push_back(disc);
    }
    tree.build();
    detail::DisjointSets found;
    found.clear(discs.size());
    tree.unite_overlapping(found);
    for (std::uint32_t k = 0; k < discs.size(); ++k) {
      for (std::uint32_t n = 0; n < k; ++n) {
        ASSERT_EQ(found.root(k) == found.root(n), expected.root(k) == expected.root(n)) << seed;
      }
    }
    for (int probes = 0; probes < 50 && around.period == V2{}; ++probes) {
      const DiscTree::Disc probe = any_disc(1);
      std::optional<double> fastest;
      for (const DiscTree::Disc& disc : discs) {
        fastest = touch(probe, disc) ? std::max(fastest.value_or(0), disc.speed) : fastest;
      }
      const DiscTree::Disc* const hit = tree.fastest_over(probe);
      EXPECT_EQ(hit != nullptr ? std::optional(hit->speed) : std::nullopt, fastest) << seed;
    }
  }
}

}  // namespace
}  // namespace invar2d::harness
