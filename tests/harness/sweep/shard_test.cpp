#include "sweep/shard.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "io/errors.hpp"
#include "sweep/spread.hpp"
#include "sweep/sweep_plan.hpp"

namespace invar2d::harness {
namespace {

using Variables = std::map<std::string, std::string>;

std::string place_in(std::initializer_list<Variables> layers) {
  Variables all;
  for (const Variables& layer : layers) {
    all.insert(layer.begin(), layer.end());
  }
  const std::optional<Shard> shard = detect_shard(
      [&](const char* name) { return all.contains(name) ? all[name].c_str() : nullptr; });
  return shard ? to_string(*shard) : "none";
}

Variables job_array(int id, int low, int high, int stride, int count) {
  return {{"SLURM_ARRAY_TASK_ID", std::to_string(id)},
          {"SLURM_ARRAY_TASK_MIN", std::to_string(low)},
          {"SLURM_ARRAY_TASK_MAX", std::to_string(high)},
          {"SLURM_ARRAY_TASK_STEP", std::to_string(stride)},
          {"SLURM_ARRAY_TASK_COUNT", std::to_string(count)}};
}

const Variables batch_script{{"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "4"}};
const Variables srun_task{{"SLURM_PROCID", "3"}, {"SLURM_NTASKS", "4"}, {"SLURM_STEP_ID", "0"}};
const Variables mpi_rank{{"OMPI_COMM_WORLD_RANK", "5"}, {"OMPI_COMM_WORLD_SIZE", "6"}};

TEST(Shards, EachSchedulerGivesAPlaceFromZero) {
  EXPECT_EQ(place_in({}), "none");
  EXPECT_EQ(place_in({{{"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "3"}}}), "0/3");
  EXPECT_EQ(place_in({job_array(30, 10, 40, 10, 4)}), "2/4");
  EXPECT_EQ(place_in({srun_task}), "3/4");
  EXPECT_EQ(place_in({mpi_rank}), "5/6");
}

TEST(Shards, OtherLaunchersAndCiServersGiveTheirPlaces) {
  EXPECT_EQ(place_in({srun_task, {{"PMI_RANK", "9"}, {"PMI_SIZE", "16"}}}), "9/16");
  EXPECT_EQ(place_in({srun_task, {{"PMI_RANK", "3"}}}), "3/4");
  EXPECT_EQ(place_in({{{"CIRCLE_NODE_INDEX", "1"}, {"CIRCLE_NODE_TOTAL", "3"}}}), "1/3");
  EXPECT_EQ(place_in({{{"BUILDKITE_PARALLEL_JOB", "2"}, {"BUILDKITE_PARALLEL_JOB_COUNT", "3"}}}),
            "2/3");
  EXPECT_EQ(
      place_in({{{"HEROKU_TEST_RUN_ID", "a-b"}, {"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "3"}}}),
      "1/3");
}

TEST(Shards, ABatchScriptOrAnInteractiveShellIsNoTask) {
  EXPECT_EQ(place_in({batch_script}), "none");
  EXPECT_EQ(place_in({batch_script, {{"SLURM_STEP_ID", "4294967290"}}}), "none");
  EXPECT_EQ(place_in({batch_script, job_array(1, 0, 2, 1, 3)}), "1/3");
}

TEST(Shards, LaunchersSplitTheShareOfAnArrayTask) {
  EXPECT_EQ(place_in({job_array(1, 0, 2, 1, 3), srun_task}), "7/12");
  EXPECT_EQ(place_in({job_array(1, 0, 2, 1, 3), srun_task, mpi_rank}), "11/18");
}

TEST(Shards, APlaceThatCannotBeKnownIsRefused) {
  for (const int id : {1, 3, 7}) {
    EXPECT_THROW(place_in({job_array(id, 1, 7, 1, 3)}), InputError);
  }
  EXPECT_THROW(place_in({{{"CI_NODE_INDEX", "0"}, {"CI_NODE_TOTAL", "3"}}}), InputError);
  EXPECT_THROW(place_in({{{"OMPI_COMM_WORLD_RANK", "1"}}}), InputError);
  for (const char* text : {"3/3", "0/0", "1", "-1/2", "a/b"}) {
    EXPECT_THROW(static_cast<void>(parse_shard(text)), InputError) << text;
  }
}

TEST(Shards, EveryRunIsInExactlyOneShard) {
  SweepPlan plan{{5, 11}, {parse_axis("steps=1,2,3")}};
  for (const std::uint64_t count : {1, 3, 7, 30}) {
    std::vector<int> takers(21);
    for (plan.shard = {0, count}; plan.shard.index < count; ++plan.shard.index) {
      for (std::uint64_t k = 0; k < plan.shard_run_count(); ++k) {
        ++takers.at(plan.shard_run(k));
      }
    }
    EXPECT_THAT(takers, testing::Each(1)) << count;
  }
}

TEST(Axes, CommasInsideAValueDoNotSplitIt) {
  EXPECT_THAT(parse_axis(R"(a.b=[0,-10], {"c":1,"d":2},"e,\"]",f)").values,
              testing::ElementsAre("[0,-10]", R"({"c":1,"d":2})", R"("e,\"]")", "f"));
}

TEST(Spread, FewValuesGiveExactQuantiles) {
  Spread spread;
  for (const double value : {3.0, -1.0, 3.0, 0.0, 8.0, std::nan("")}) {
    spread.add(value);
  }
  EXPECT_EQ(spread.count(), 5U);
  EXPECT_EQ(spread.quantile(0), -1);
  EXPECT_EQ(spread.quantile(0.5), 3);
  EXPECT_EQ(spread.quantile(1), 8);
}

TEST(Spread, ManyValuesFitTheSameFewBinsInAnyOrder) {
  constexpr int count = 5003;  // a prime, so that any stride visits all
  Spread rising;
  Spread shuffled;
  for (int k = 0; k < count; ++k) {
    rising.add(100 + 1e-6 * k);
    shuffled.add(100 + 1e-6 * (k * 1234 % count));
  }
  EXPECT_LE(rising.bins().size(), Spread::max_bins);
  EXPECT_EQ(rising.bins().size(), shuffled.bins().size());
  EXPECT_EQ(rising.quantile(0.9), shuffled.quantile(0.9));
  EXPECT_NEAR(rising.quantile(0.5), 100 + 1e-6 * 2501, 1e-9);
}

}  // namespace
}  // namespace invar2d::harness
