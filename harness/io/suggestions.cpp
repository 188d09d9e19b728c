#include "io/suggestions.hpp"

#include <algorithm>
#include <vector>

#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// Insertions, deletions, changes and swaps of neighbours count one each.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> cost((a.size() + 1) * width);
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      const std::size_t at = i * width + j;
      if (i == 0 || j == 0) {
        cost[at] = i + j;
        continue;
      }
      cost[at] = std::min({cost[at - 1] + 1, cost[at - width] + 1,
                           cost[at - width - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[at] = std::min(cost[at], cost[at - 2 * width - 2] + 1);
      }
    }
  }
  return cost.back();
}

}  // namespace

std::optional<std::string> nearest_word(std::string_view word,
                                        std::span<const std::string> candidates) {
  constexpr std::size_t longest_compared = 200;
  const std::string typed = lower_case(trimmed(word).substr(0, longest_compared));
  const std::size_t allowed = std::max<std::size_t>(1, typed.size() / 3);
  std::optional<std::string> nearest;
  std::size_t least = allowed + 2;
  for (const std::string& candidate : candidates) {
    const std::string meant = lower_case(std::string_view(candidate).substr(0, longest_compared));
    std::size_t distance = edit_distance(typed, meant);
    if (distance > allowed || (distance > 0 && distance >= typed.size())) {
      // An abbreviation, or a word with something added, comes after any slip of the finger.
      const bool related = std::min(typed.size(), meant.size()) >= 3 &&
                           (meant.starts_with(typed) || typed.starts_with(meant) ||
                            typed.ends_with(meant) || meant.ends_with(typed));
      distance = allowed + (related ? 1 : 2);
    }
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  const std::optional<std::string> nearest = nearest_word(word, candidates);
  return nearest ? "; did you mean " + in_quotes(*nearest) + "?" : "";
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t most_listed = 24;
  std::string text = did_you_mean(word, candidates);
  if (!text.empty() || candidates.empty() || candidates.size() > most_listed) {
    return text;
  }
  return (candidates.size() == 1 ? "; the only choice is " : "; the choices are ") +
         word_list(candidates);
}

std::string word_list(std::span<const std::string> words) {
  std::string text;
  for (std::size_t k = 0; k < words.size(); ++k) {
    text += (k == 0 ? "" : k + 1 == words.size() ? " and " : ", ") + words[k];
  }
  return text;
}

}  // namespace invar2d::harness
