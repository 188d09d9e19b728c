#pragma once

#include <string>
#include <vector>

#include "support/cli.hpp"
#include "support/json_reader.hpp"

namespace invar2d::test {

/// Masses 3 and 1 meet head on at speed 1 in step 59, and leave at speeds 0 and 2.
inline const std::string two_discs = R"("steps": 120, "bodies": [
  {"name": "a", "shape": {"circle": 0.5}, "position": [0, 0], "velocity": [1, 0], "mass": 3},
  {"name": "b", "shape": {"circle": 0.5}, "position": [2.97, 0], "velocity": [-1, 0], "mass": 1,
   "group": "light"}])";

inline const std::string small_gas = R"("steps": 100,
  "world": {"boundary": "walls", "size": [12, 12]},
  "populations": [{"name": "gas", "count": 30, "shape": {"circle": 0.5}, "speed": 5}])";

/// Scenarios are given as the members of their object, so that they can be added to.
class RunTest : public CliTest {
 protected:
  static std::string scenario(const std::string& members, const std::string& name = "test.json") {
    return write(name, "{" + members + "}");
  }

  JsonReader json(int exit, std::vector<std::string> words) const {
    words.emplace_back("--json");
    return JsonReader(expect_exit(exit, words).out);
  }

  JsonReader report(int exit, const std::string& members,
                    std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"run", scenario(members)});
    return json(exit, flags);
  }

  /// What a run that is refused as bad input says.
  [[nodiscard]] std::string refusal(const std::string& members,
                                    std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"run", scenario(members)});
    return expect_exit(2, flags).err;
  }

  static JsonReader check(const JsonReader& report, const std::string& metric) {
    return report["checks"].where("metric", metric);
  }

  [[nodiscard]] static std::vector<std::string> lines(const std::string& file) {
    std::vector<std::string> lines;
    std::istringstream text(read(file));
    for (std::string line; std::getline(text, line);) {
      lines.push_back(line);
    }
    return lines;
  }
};

}  // namespace invar2d::test
