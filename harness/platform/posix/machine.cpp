#include "platform/machine.hpp"

#include <sys/utsname.h>

#include <fstream>

namespace invar2d::harness {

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
