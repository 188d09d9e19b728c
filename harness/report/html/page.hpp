#pragma once

#include <string>
#include <vector>

#include "report/html/frame.hpp"

namespace invar2d::harness {

/// What every page has. All is plain text but for `content_html`.
struct Page {
  std::string command;
  std::string subject;  ///< the scenario or the files
  std::string description;
  bool passed = true;
  bool is_qualified = false;  ///< it has passed only as far as it could be judged
  std::string verdict;        ///< "PASS" or "FAIL" if it is left empty
  std::string summary;
  std::vector<Readout> facts;
  std::string content_html;
};

/// One file that needs no other, and may make no request.
[[nodiscard]] std::string page_html(const Page& page);

/// A file of report/web.
[[nodiscard]] std::string_view web_file(std::string_view name);

/// A `script` element with that module of report/web and all that it imports.
[[nodiscard]] std::string script_html(std::string_view module);

}  // namespace invar2d::harness
