#pragma once

#include <optional>
#include <string>

#include "io/document.hpp"
#include "scenario/scenario.hpp"

// --set PATH=VALUE.

namespace invar2d::harness {

/// `path` in place of the one that was typed, if it is given.
void apply_set(Document& document, const std::string& set,
               const std::optional<std::string>& path = {});

/// Whether `set` is about a body, which the list `bodies` has under no such index or name.
[[nodiscard]] bool names_unlisted_body(const Document& document, const std::string& set);
/// The path of `set`, by the place in the document of the body that it names: a listed one, with a
/// default name too, or one that the script spawns.
[[nodiscard]] std::optional<std::string> path_by_place(const Scenario& scenario,
                                                       const std::string& set);
/// Whether it names a member of a population, or an object of a level.
[[nodiscard]] bool names_made_body(const Scenario& scenario, const std::string& set);
[[noreturn]] void refuse_unknown_body(const Scenario& scenario, const std::string& set);

}  // namespace invar2d::harness
