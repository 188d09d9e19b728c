#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/html/check_page.hpp"

namespace invar2d::harness {

/// Fills in the result of one file. It takes the page that is being made, or null.
using FileCheck = std::function<void(FileResult&, CheckPage*)>;

/// Checks each file, prints a line for it, and writes the summary to every output. A bad file
/// stops no other. `last_warnings` is asked once all have run.
[[nodiscard]] Exit check_files(const Invocation& invocation, std::span<FileResult> results,
                               const FileCheck& check,
                               const std::function<std::vector<std::string>()>& last_warnings = {});

}  // namespace invar2d::harness
