#include "platform/machine.hpp"

#include "support/cli.hpp"

namespace invar2d::test {
namespace {

using CpuQuota = CliTest;

TEST_F(CpuQuota, IsTheLeastOfTheGroupsAboveInEitherVersion) {
  write("two/proc/self/cgroup", "0::/pod/job\n");
  write("two/sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(harness::cpu_quota("two"), std::nullopt);
  write("two/sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  write("two/sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(harness::cpu_quota("two"), 3);

  write("one/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  write("one/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("one/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(harness::cpu_quota("one"), std::nullopt);
  write("one/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(harness::cpu_quota("one"), 1);
}

}  // namespace
}  // namespace invar2d::test
