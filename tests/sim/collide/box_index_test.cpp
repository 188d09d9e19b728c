#include "collide/box_index.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <invar2d/settings.hpp>
#include <map>
#include <string>

namespace invar2d::detail {
namespace box_index_test {

using Boxes = std::vector<Box>;
using PairCodes = std::vector<std::uint64_t>;

constexpr std::array all_kinds{BroadPhase::brute, BroadPhase::grid, BroadPhase::sweep,
                               BroadPhase::tree, BroadPhase::automatic};

/// Squares of side 1.8 to 2.6, one to every four units of area.
Boxes scatter(std::size_t count, float width, float height, float left = 0) {
  std::uint32_t state = 12345;
  const auto draw = [&state] {
    state = state * 1664525U + 1013904223U;
    return static_cast<float>(state >> 8U) / (1U << 24U);
  };
  Boxes boxes(count);
  for (Box& box : boxes) {
    const float x = left + draw() * width;
    const float y = draw() * height;
    const float side = 1.8F + 0.8F * draw();
    box = {x, y, x + side, y + side};
  }
  return boxes;
}

Boxes gas(std::size_t count) {
  const float side = 2 * std::sqrt(static_cast<float>(count));
  return scatter(count, side, side);
}

Boxes joined(Boxes boxes, const Boxes& more) {
  boxes.insert(boxes.end(), more.begin(), more.end());
  return boxes;
}

/// Worlds that defeat a plain grid or sweep, each with a few pairs a box.
std::map<std::string, Boxes> awkward_worlds(std::size_t count) {
  const auto length = static_cast<float>(2 * count);
  Boxes clusters;
  for (const float left : {0.0F, 3e4F, 1e5F, 1e6F}) {
    const float side = std::sqrt(static_cast<float>(count));
    clusters = joined(clusters, scatter(count / 4, side, side, left));
  }
  Boxes giants = scatter(count / 3, std::sqrt(length), std::sqrt(length), 100);
  for (Box& box : giants) {
    box = {box.low_x * 1000, box.low_y * 1000, box.high_x * 1000, box.high_y * 1000};
  }
  return {{"far box", joined(gas(count), {{1e9F, -1e9F, 1e9F, -1e9F}})},
          {"floor and sun", joined(gas(count), {{-5e5F, -1, 5e5F, 1}, {-2000, 0, 9, 2000}})},
          {"largest floats", joined(gas(count), {{-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX},
                                                 {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
                                                 {-FLT_MAX, 0, -FLT_MAX, FLT_MAX}})},
          {"many giants", joined(gas(count), giants)},
          {"clusters", clusters},
          {"row", scatter(count, length, 0.1F)},
          {"column", scatter(count, 0.1F, length)}};
}

struct Found {
  PairCodes pairs;
  std::uint64_t compared = 0;

  bool operator==(const Found&) const = default;
};

Found search(BoxIndex& index, const Boxes& boxes, const Tasks& tasks = {}) {
  std::vector<IndexPair> pairs(3);
  index.build(boxes, tasks);
  Found found;
  found.compared = index.find_pairs(pairs, tasks);
  for (const IndexPair pair : pairs) {
    found.pairs.push_back(std::uint64_t{std::min(pair.a, pair.b)} << 32U |
                          std::max(pair.a, pair.b));
  }
  return found;
}

template <class List>
List sorted(List list) {
  std::sort(list.begin(), list.end());
  return list;
}

std::vector<std::uint32_t> overlapping(const Boxes& boxes, const Box& box, std::size_t from = 0) {
  std::vector<std::uint32_t> found;
  for (auto k = static_cast<std::uint32_t>(from); k < boxes.size(); ++k) {
    if (overlap(boxes[k], box)) {
      found.push_back(k);
    }
  }
  return found;
}

/// Whether every index agrees with `overlap` on all pairs, and on a query with each probe.
bool all_agree(const Boxes& boxes, const Boxes& probes) {
  PairCodes expected;
  for (std::uint64_t a = 0; a < boxes.size(); ++a) {
    for (const std::uint32_t b : overlapping(boxes, boxes[a], a + 1)) {
      expected.push_back(a << 32U | b);
    }
  }
  for (const BroadPhase kind : all_kinds) {
    const auto index = make_box_index(kind);
    search(*index, joined(gas(60), {{-99, -99, 99, 99}}));  // must leave no trace
    if (sorted(search(*index, boxes).pairs) != expected) {
      return false;
    }
    for (const Box& probe : probes) {
      std::vector<std::uint32_t> found{UINT32_MAX};
      index->query(probe, found);
      std::vector<std::uint32_t> wanted = overlapping(boxes, probe);
      wanted.push_back(UINT32_MAX);
      if (sorted(found) != wanted) {
        return false;
      }
    }
  }
  return true;
}

/// Small whole numbers make edges meet exactly, and the scales reach both ends of a float.
rc::Gen<Box> any_box(float scale) {
  const auto edge = rc::gen::weightedOneOf<float>(
      {{40, rc::gen::map(rc::gen::inRange(-30, 30), [=](int k) { return k * scale; })},
       {1, rc::gen::element(-FLT_MAX, -1e9F, -0.0F, FLT_TRUE_MIN, 1e9F, FLT_MAX)}});
  const auto length = rc::gen::element(0.0F, 1.0F, 1.0F, 2.0F, 2.0F, 2.0F, 3.0F, 40.0F);
  return rc::gen::apply(
      [=](float x, float y, float width, float height) {
        return Box{x, y, std::min(x + width * scale, FLT_MAX),
                   std::min(y + height * scale, FLT_MAX)};
      },
      edge, edge, length, length);
}

TEST(BoxIndex, FindsExactlyTheOverlapsOfAnyBoxes) {
  EXPECT_TRUE(rc::check([] {
    const float scale = *rc::gen::element(1.0F, 0.1F, 1e-42F, 1e-20F, 1e37F);
    const auto count = *rc::gen::inRange<std::size_t>(0, 150);
    const auto boxes = *rc::gen::container<Boxes>(count, any_box(scale));
    RC_ASSERT(all_agree(boxes, *rc::gen::container<Boxes>(5, any_box(scale))));
  }));
}

TEST(BoxIndex, FindsExactlyTheOverlapsOfAwkwardWorlds) {
  const Boxes probes = joined(gas(20), {{-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}, {-9, -9, -8, -8}});
  for (const auto& [name, boxes] : awkward_worlds(1200)) {
    EXPECT_TRUE(all_agree(boxes, probes)) << name;
  }
  EXPECT_TRUE(all_agree({}, probes));
  EXPECT_TRUE(all_agree(Boxes(100, Box{1, 1, 1, 1}), probes));
}

TEST(BoxIndex, IsEmptyBeforeItIsBuilt) {
  for (const BroadPhase kind : all_kinds) {
    std::vector<IndexPair> pairs(1);
    std::vector<std::uint32_t> found;
    EXPECT_EQ(make_box_index(kind)->find_pairs(pairs, {}), 0);
    EXPECT_EQ(make_box_index(kind)->query({-1, -1, 1, 1}, found), 0);
    EXPECT_TRUE(pairs.empty() && found.empty());
  }
}

TEST(BoxIndex, BruteComparesEveryPairOnce) {
  EXPECT_EQ(search(*make_box_index(BroadPhase::brute), gas(1001)).compared, 1001 * 1000 / 2);
}

TEST(BoxIndex, AutomaticTakesAGridForAGasAndComparesFewPairs) {
  const auto index = make_box_index(BroadPhase::automatic);
  EXPECT_LT(search(*index, gas(5000)).compared, 8 * 5000);
  EXPECT_EQ(index->kind(), BroadPhase::grid);
}

TEST(BoxIndex, AutomaticSweepsADiagonalUnlessALongBoxWouldSlowEveryQuery) {
  Boxes boxes = scatter(10000, 20000, 0);
  for (Box& box : boxes) {
    box = {box.low_x, box.low_x, box.high_x, box.high_x};
  }
  const auto index = make_box_index(BroadPhase::automatic);
  index->build(boxes, {});
  EXPECT_EQ(index->kind(), BroadPhase::sweep);
  index->build(joined(boxes, {{0, 0, 20000, 20000}}), {});
  EXPECT_EQ(index->kind(), BroadPhase::tree);
}

TEST(BoxIndex, AutomaticStaysLinearOnAwkwardWorlds) {
  for (const std::size_t count : {2000, 40000}) {
    for (const auto& [name, boxes] : awkward_worlds(count)) {
      const auto index = make_box_index(BroadPhase::automatic);
      std::vector<IndexPair> pairs;
      index->build(boxes, {});
      EXPECT_LT(index->find_pairs(pairs, {}), 50 * boxes.size()) << name << " of " << count;
    }
  }
}

TEST(BoxIndex, AGridSortedInBandsAgreesWithTheTree) {
  const Boxes boxes = awkward_worlds(40000).at("floor and sun");
  EXPECT_EQ(sorted(search(*make_box_index(BroadPhase::grid), boxes).pairs),
            sorted(search(*make_box_index(BroadPhase::tree), boxes).pairs));
}

TEST(BoxIndex, OrderAndCountDependOnNeitherLanesNorThreads) {
  Tasks backwards;
  backwards.parallel_for = [](std::size_t count, const std::function<void(std::size_t)>& task) {
    while (count > 0) {
      task(--count);
    }
  };
  for (const BroadPhase kind : all_kinds) {
    const Boxes boxes = joined(gas(kind == BroadPhase::grid ? 40000 : 5000), {{0, 0, 1e6F, 1}});
    const auto index = make_box_index(kind);
    const Found scalar = search(*index, boxes, {.simd = false});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(search(*index, boxes, backwards) == scalar) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace box_index_test
}  // namespace invar2d::detail
