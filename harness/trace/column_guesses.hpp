#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "trace/trace.hpp"

// What a heading means, or may mean. A guess is only ever offered to the user.

namespace invar2d::harness {

/// Our column of that name, whatever its case, padding and units.
[[nodiscard]] std::optional<Column> column_named(std::string_view heading);
/// Whether engines commonly give one of our columns this heading.
[[nodiscard]] bool is_usual_heading(std::string_view heading);

struct FlagGuess {
  std::string flags;        ///< for a shell; empty if there is nothing to add to the format
  bool has_blanks = false;  ///< "HEADING" stands for one that could not be guessed
};

/// --columns and --mass as they would supply `missing`, and the other columns that seem to be
/// there.
[[nodiscard]] FlagGuess guess_flags(const TraceColumns& columns, const TraceFormat& format,
                                    std::span<const Column> missing = {});

}  // namespace invar2d::harness
