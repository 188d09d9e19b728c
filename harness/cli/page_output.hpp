#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "io/output_file.hpp"

namespace invar2d::harness {

/// --html.
[[nodiscard]] Flags page_flags();

/// The file that --html names, if it was given.
class PageOutput {
 public:
  /// Opens the file, so that a bad path is found before the work is done.
  explicit PageOutput(const Arguments& arguments);

  [[nodiscard]] bool wanted() const { return file_.has_value(); }
  /// Calls `make` only if the page is wanted.
  void write(const std::function<std::string()>& make);

 private:
  std::optional<OutputFile> file_;
};

}  // namespace invar2d::harness
