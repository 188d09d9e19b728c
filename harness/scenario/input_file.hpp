#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Input files: lines of "STEP +action -action action=0.37". `actions` are the declared names. They
// match in any letter case, and any other name is an `InputError`.

namespace invar2d::harness {

struct Scenario;

/// From this step on, the action holds this value.
struct InputChange {
  std::uint64_t step = 0;
  std::string action;  ///< spelt as it was declared
  double value = 0;

  bool operator==(const InputChange&) const = default;
};

/// Whether an input file can name an action that is called so.
[[nodiscard]] bool is_action_name(std::string_view name);

// These three give the changes in the order of their steps.
[[nodiscard]] std::vector<InputChange> read_input_file(const std::string& path,
                                                       std::span<const std::string> actions);
[[nodiscard]] std::vector<InputChange> parse_input(std::string_view text, const std::string& file,
                                                   std::span<const std::string> actions);
/// The script's timed presses and releases: what an input file takes the place of.
[[nodiscard]] std::vector<InputChange> script_input(const Scenario& scenario,
                                                    std::span<const std::string> actions);

/// The actions that the scenario's triggers declare, sorted, each once. A loaded scenario has all
/// its action names in lower case.
[[nodiscard]] std::vector<std::string> trigger_actions(const Scenario& scenario);

/// An input file that reads back as `changes`, which are in the order of their steps.
[[nodiscard]] std::string input_text(std::span<const InputChange> changes);

}  // namespace invar2d::harness
