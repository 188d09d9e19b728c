#include "platform/machine.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace invar2d::harness {

namespace {

/// Version 2 of cgroups has "QUOTA PERIOD" or "max PERIOD" in one file. Version 1 has two files,
/// and −1 for no limit.
std::optional<std::size_t> quota_of_group(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional<std::size_t>((quota - 1) / period + 1)
                                 : std::nullopt;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  std::optional<std::size_t> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "ID:CONTROLLERS:PATH", and version 2 names no controllers.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string controllers = line.substr(first, second - first);
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    // Any group above may set the limit, and a container sees its own as the top one.
    const std::filesystem::path top = root / "sys/fs/cgroup" / controllers;
    for (auto group = std::filesystem::path(line.substr(second + 1)).relative_path();;
         group = group.parent_path()) {
      if (const std::optional<std::size_t> quota = quota_of_group(top / group)) {
        least = std::min(least.value_or(*quota), *quota);
      }
      if (group.empty()) {
        break;
      }
    }
  }
  return least;
}

std::string cpu_name() {
  utsname system{};
  std::string name = uname(&system) == 0 ? system.machine : "unknown";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) {
      line.erase(line.find_last_not_of(' ') + 1);
      return name.append(", ").append(
          line.erase(0, line.find_first_not_of(' ', line.find(':') + 1)));
    }
  }
  return name;
}

}  // namespace invar2d::harness
