#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/ci/ci_report.hpp"
#include "report/text/text_table.hpp"

// The parts that pages are made of. An argument is plain text unless its name ends in "html".

namespace invar2d::harness {

/// For an element or a quoted attribute, in HTML or SVG. Cuts a text that is absurdly long.
[[nodiscard]] std::string markup_text(std::string_view text);
/// JSON that cannot end the `script` element that holds it.
[[nodiscard]] std::string script_safe(std::string_view json);

/// "1 step", "2 steps".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
/// "angular momentum" for "angular_momentum".
[[nodiscard]] std::string spaced_name(std::string_view name);
/// Six digits, or two for what is as small as an error.
[[nodiscard]] std::string brief_number(double number);

[[nodiscard]] std::string section_html(std::string_view title, std::string_view content_html);
/// Nothing if there are no notes.
[[nodiscard]] std::string notes_html(std::string_view label, std::span<const std::string> notes);
/// A column headed "result" shows verdicts. Row k leads to the element `anchors[k]`, if that is
/// not empty. Rows beyond a limit are counted. Nothing if there are no rows.
[[nodiscard]] std::string table_html(const TextTable& table,
                                     std::span<const std::string> anchors = {},
                                     std::size_t linked_column = 1);

/// Things that went wrong together.
struct Card {
  std::string title;
  std::vector<Finding> findings;
  std::string id;
  bool expected = false;  ///< the scenario asks for these failures
  std::string action_html;
  std::string picture_html;
  std::vector<std::string> finding_actions_html;  ///< one for each finding, or none
};

/// Those after the first `open` are folded away.
[[nodiscard]] std::string cards_html(std::span<const Card> cards, std::size_t open);

}  // namespace invar2d::harness
