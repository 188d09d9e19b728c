#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/html/frame_store.hpp"
#include "report/html/frame_text.hpp"
#include "report/html/series.hpp"
#include "report/html/stage.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

std::optional<double> value_at(const Series& series, std::uint64_t step) {
  for (const Series::Point& point : series.points()) {
    if (point.step == step) {
      return point.value;
    }
  }
  return std::nullopt;
}

TEST(Series, KeepsEveryPointWhileThereIsRoom) {
  Series series(8);
  for (std::uint64_t step = 0; step < 16; ++step) {
    series.add(step, step < 8 ? 1 : -static_cast<double>(step));
  }
  EXPECT_FALSE(series.thinned());
  EXPECT_EQ(series.points().size(), 16U);
}

TEST(Series, KeepsASpikeAndADipAtTheirOwnStepsWhereverTheyAre) {
  for (std::uint64_t spike = 0; spike < 999; spike += 37) {
    Series series(8);
    for (std::uint64_t step = 0; step < 1000; ++step) {
      const double noise = static_cast<double>(step * 7 % 11);
      series.add(step, step == spike ? 1e9 : (step == spike + 1 ? -1e9 : noise));
    }
    EXPECT_TRUE(series.thinned());
    EXPECT_LE(series.points().size(), 2 * 8 + 2U);
    EXPECT_EQ(value_at(series, spike), 1e9);
    EXPECT_EQ(value_at(series, spike + 1), -1e9);
    EXPECT_TRUE(value_at(series, 0) && value_at(series, 999));
  }
}

TEST(Series, KeepsInfinityAndAGap) {
  Series series(4);
  for (std::uint64_t step = 0; step < 1000; ++step) {
    series.add(step, step == 500 ? NAN : (step == 501 ? INFINITY : 0));
  }
  EXPECT_TRUE(std::isnan(value_at(series, 500).value_or(0)));
  EXPECT_EQ(value_at(series, 501), INFINITY);
  EXPECT_FALSE(series.is_all_zero());
}

TEST(Series, ASecondFeedingAddsThePinnedPointsAlone) {
  Series series(4);
  for (std::uint64_t step = 0; step < 1000; ++step) {
    series.add(step, static_cast<double>(step));
  }
  const std::size_t before = series.points().size();
  for (std::uint64_t step = 0; step < 400; ++step) {
    series.add(step, static_cast<double>(step), step >= 300 && step < 310);
  }
  EXPECT_EQ(series.points().size(), before + 10);
  EXPECT_EQ(value_at(series, 305), 305);
}

/// Bodies in a row, one apart, all of whose numbers change in every step.
class FrameStoreTest : public testing::Test {
 protected:
  void cast(std::size_t count, std::size_t name_length = 0) {
    for (std::size_t k = 0; k < count; ++k) {
      actors_.push_back(std::make_shared<const Actor>(
          Actor{k + 1, std::string(name_length, 'x') + "gas#" + std::to_string(k)}));
    }
  }

  void offer(FrameStore& store, std::uint64_t first, std::uint64_t last,
             std::uint64_t gap = 1) const {
    for (std::uint64_t step = first; step <= last; step += gap) {
      if (store.wants(step) || step == last) {
        Frame frame{step, actors_.size()};
        for (const std::shared_ptr<const Actor>& actor : actors_) {
          const auto now = static_cast<double>(step);
          frame.bodies.push_back(
              {actor, {static_cast<double>(actor->key), now, now, now, now, now, now, now}});
        }
        store.keep(std::move(frame));
      }
    }
  }

  static std::vector<std::uint64_t> steps_of(const FrameStore& store) {
    std::vector<std::uint64_t> steps;
    for (const Frame* frame : store.frames()) {
      steps.push_back(frame->step);
    }
    return steps;
  }

  static std::vector<std::uint64_t> around(std::uint64_t moment) {
    std::vector<std::uint64_t> steps;
    for (std::uint64_t step = moment - 30; step <= moment + 30; ++step) {
      steps.push_back(step);
    }
    return steps;
  }

 private:
  std::vector<std::shared_ptr<const Actor>> actors_;
};

TEST_F(FrameStoreTest, AShortRunIsWholeAndSaysNothing) {
  cast(3);
  FrameStore store;
  offer(store, 0, 100);
  EXPECT_EQ(store.frames().size(), 101U);
  EXPECT_FALSE(store.thinned());
  EXPECT_THAT(store.thinning_notes("it"), testing::IsEmpty());
}

TEST_F(FrameStoreTest, ALongRunKeepsEvenlySpacedFramesAndBothEnds) {
  cast(1);
  FrameStore store({.frames = 8});
  offer(store, 5, 106);
  EXPECT_THAT(steps_of(store), ElementsAre(5, 21, 37, 53, 69, 85, 101, 106));
  EXPECT_THAT(store.thinning_notes("it"), ElementsAre(HasSubstr("One step in 16")));
}

TEST_F(FrameStoreTest, ATraceOfOddStepsIsThinnedEvenlyToo) {
  cast(1);
  FrameStore store({.frames = 4});
  offer(store, 1, 25, 2);
  EXPECT_THAT(steps_of(store), ElementsAre(1, 9, 17, 25));
}

TEST_F(FrameStoreTest, MemoryDoesNotGrowWithTheRun) {
  cast(100);
  FrameStore store({.bytes = 1'000'000});
  offer(store, 0, 200'000);
  EXPECT_LE(store.frames().size() * 100 * sizeof(Sighting), 1'000'000U);
  EXPECT_GE(store.frames().size() * 100 * sizeof(Sighting), 400'000U);
}

TEST_F(FrameStoreTest, ASecondOfferFillsInAroundEachFailureForGood) {
  cast(1);
  FrameStore store({.frames = 200});
  offer(store, 0, 10'000);
  store.set_focus({{777, 5'001}, {}});
  offer(store, 0, store.focus().last_step());
  store.drop_frames();
  EXPECT_THAT(steps_of(store), IsSupersetOf(around(777)));
  EXPECT_THAT(steps_of(store), IsSupersetOf(around(5'001)));
  EXPECT_THAT(steps_of(store), IsSupersetOf({0, 10'000}));
  EXPECT_LE(store.frames().size(), 200U);
}

TEST_F(FrameStoreTest, FittingDropsFramesThenBodiesButSparesTheFailure) {
  cast(200);
  std::array stores{FrameStore()};
  stores[0].set_focus({{333}, {"gas#100"}});
  offer(stores[0], 0, 500);
  EXPECT_LE(fitted_frame_texts(stores, 400'000)[0].size(), 400'000U);
  EXPECT_THAT(steps_of(stores[0]), IsSupersetOf(around(333)));
  for (const Frame* frame : stores[0].frames()) {
    std::vector<std::string> names;
    for (const Sighting& body : frame->bodies) {
      names.push_back(body.actor->name);
    }
    EXPECT_THAT(names, IsSupersetOf({"gas#99", "gas#100", "gas#101"}));
  }
  EXPECT_THAT(stores[0].thinning_notes("it"), Contains(HasSubstr("of 200 bodies")));
}

TEST_F(FrameStoreTest, LongNamesCountTowardTheSize) {
  cast(50, 10'000);
  std::array stores{FrameStore()};
  offer(stores[0], 0, 1);
  EXPECT_LE(fitted_frame_texts(stores, 100'000)[0].size(), 100'000U);
  EXPECT_GT(stores[0].most_shown_bodies(), 0U);
}

TEST_F(FrameStoreTest, TwoRunsAreThinnedAlike) {
  cast(1);
  std::array stores{FrameStore({.frames = 10}), FrameStore()};
  offer(stores[0], 0, 100);
  offer(stores[1], 0, 100);
  static_cast<void>(fitted_frame_texts(stores, 1'000'000));
  EXPECT_EQ(steps_of(stores[0]), steps_of(stores[1]));
}

TEST(Focus, CoversFragmentsButNotLongerNames) {
  const Focus focus({10}, {"rock#1"});
  EXPECT_TRUE(focus.is_about("rock#1/0/1"));
  EXPECT_FALSE(focus.is_about("rock#10"));
  EXPECT_TRUE(focus.covers(0) && focus.covers(40));
  EXPECT_FALSE(focus.covers(41));
}

TEST(ChooseBodies, TakesNamedBodiesFirstAndTheSameSampleInAnyOrder) {
  std::vector<std::string> names{"piston"};
  for (int k = 0; k < 500; ++k) {
    names.push_back("gas#" + std::to_string(k));
  }
  const auto sample = [&] {
    std::vector<Candidate> candidates;
    candidates.reserve(names.size());
    for (const std::string& name : names) {
      candidates.push_back({name});
    }
    std::set<std::string> chosen;
    for (const std::size_t k : choose_bodies(candidates, 20, {})) {
      chosen.insert(names[k]);
    }
    return chosen;
  };
  const std::set<std::string> first = sample();
  std::reverse(names.begin(), names.end());
  EXPECT_EQ(first.size(), 20U);
  EXPECT_THAT(first, Contains("piston"));
  EXPECT_EQ(sample(), first);
}

TEST(Stage, JoinsTilesIntoBlocksOnlyWhenThereAreTooMany) {
  const Scenario scenario = parse_scenario(
      R"({"tilemap": {"tile_size": 2, "rows": ["#.#..", ".#...", "....#"]}})", "map.json");
  EXPECT_EQ(stage_of(scenario, 4).tiles.size(), 4U);
  const Stage coarse = stage_of(scenario, 3);
  EXPECT_EQ(coarse.tile_block, 2);
  EXPECT_THAT(coarse.tiles,
              ElementsAre(testing::FieldsAre(0, 0, 8, 4), testing::FieldsAre(8, 4, 10, 6)));
}

}  // namespace
}  // namespace invar2d::harness
