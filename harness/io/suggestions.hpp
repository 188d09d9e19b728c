#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// The candidate that `word` is most likely a misspelling of, if any is close.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word,
                                                      std::span<const std::string> candidates);
/// `; did you mean "velocity"?`, or empty.
[[nodiscard]] std::string did_you_mean(std::string_view word,
                                       std::span<const std::string> candidates);
/// `did_you_mean`, or else `; the choices are a, b and c`.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string> candidates);
/// "a, b and c".
[[nodiscard]] std::string word_list(std::span<const std::string> words);

}  // namespace invar2d::harness
