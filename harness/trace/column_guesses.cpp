#include "trace/column_guesses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

struct UsualHeadings {
  Column column;
  std::string_view words;  ///< the likeliest first, each between spaces
};

constexpr std::array<UsualHeadings, 15> usual_headings{{
    {Column::step,
     " step frame tick framenumber frameno frameindex frameid framecount stepindex timestep"
     " iteration iter t n "},
    {Column::id,
     " id entityid objectid uid uuid handle name label body entity object actor index "},
    {Column::mass, " mass m masskg weight "},
    {Column::x, " x posx positionx px xpos xposition translationx centerx centrex comx cx pos0 "},
    {Column::y, " y posy positiony py ypos yposition translationy centery centrey comy cy pos1 "},
    {Column::vx, " vx velx velocityx linvelx linearvelocityx xvel xvelocity speedx vel0 dx "},
    {Column::vy, " vy vely velocityy linvely linearvelocityy yvel yvelocity speedy vel1 dy "},
    {Column::inertia, " inertia momentofinertia angularinertia moment moi "},
    {Column::spin, " spin angularvelocity angvel angularvel omega w "},
    {Column::angle, " angle rotation rot theta "},
    {Column::radius, " radius boundingradius circleradius r "},
    {Column::potential, " potential potentialenergy pe "},
    {Column::is_static, " static isstatic isfixed fixed "},
    {Column::sleeping, " sleeping issleeping asleep isasleep "},
    {Column::parent, " parent parentid "},
}};

/// Lower is likelier, and `npos` is not at all. "body.position.x" counts as "positionx".
std::size_t usual_rank(const UsualHeadings& usual, std::string_view heading) {
  std::size_t rank = std::string_view::npos;
  for (std::string word : {heading_key(heading), lower_case(heading)}) {
    std::erase_if(word, [](char c) {
      return std::string_view(" _.-:/[]").find(c) != std::string_view::npos;
    });
    word.erase(0, word.size() > 4 && word.starts_with("body") ? 4 : 0);
    rank = std::min(rank, usual.words.find(" " + word + " "));
  }
  return rank;
}

std::map<Column, std::string> guess_headings(std::vector<std::string> free,
                                             const TraceColumns& columns, const TraceFormat& format,
                                             std::span<const Column> missing) {
  std::map<Column, std::string> guesses;
  for (const UsualHeadings& usual : usual_headings) {
    const auto rank = [&](const std::string& heading) { return usual_rank(usual, heading); };
    const auto best = std::ranges::min_element(free, {}, rank);
    const bool is_needed = std::ranges::count(missing, usual.column) != 0;
    const bool is_settled =
        columns.has(usual.column) || (usual.column == Column::mass && format.mass) ||
        std::ranges::count(format.headings, std::pair(usual.column, std::string())) != 0;
    // Under our own name, it was set aside for what it holds.
    if (best != free.end() && rank(*best) != std::string_view::npos &&
        (is_needed || (!is_settled && !column_named(*best)))) {
      guesses[usual.column] = *best;
      free.erase(best);
    }
  }
  for (const Column column : missing) {
    // A slip of the finger would turn vx into vy.
    if (!guesses.contains(column) && name_of(column).size() > 2) {
      if (const std::optional<std::string> near = nearest_word(name_of(column), free)) {
        guesses[column] = *near;
        std::erase(free, *near);
      }
    }
  }
  return guesses;
}

/// An audit takes both inertia and spin, or neither.
void pair_inertia_with_spin(const TraceColumns& columns, std::map<Column, std::string>& guesses) {
  const auto known = [&](Column column) { return columns.has(column) || guesses.contains(column); };
  if (known(Column::inertia) == known(Column::spin)) {
    return;
  }
  const Column lone = known(Column::spin) ? Column::spin : Column::inertia;
  if (guesses.erase(lone) == 0) {
    guesses[lone] = "";
  }
}

}  // namespace

std::optional<Column> column_named(std::string_view heading) {
  static const auto columns = [] {
    std::map<std::string, Column> by_key;
    for (std::size_t k = 0; k < column_names.size(); ++k) {
      by_key[heading_key(column_names[k])] = static_cast<Column>(k);
    }
    return by_key;
  }();
  const auto found = columns.find(heading_key(heading));
  return found == columns.end() ? std::nullopt : std::optional(found->second);
}

bool is_usual_heading(std::string_view heading) {
  return std::ranges::any_of(usual_headings, [&](const UsualHeadings& usual) {
    return usual_rank(usual, heading) != std::string_view::npos;
  });
}

FlagGuess guess_flags(const TraceColumns& columns, const TraceFormat& format,
                      std::span<const Column> missing) {
  std::map<Column, std::string> guesses = guess_headings(columns.unknown, columns, format, missing);
  if (format.use == TraceUse::audit) {
    pair_inertia_with_spin(columns, guesses);
  }
  FlagGuess guess;
  bool needs_mass = false;
  for (const Column column : missing) {
    if (column == Column::mass) {
      needs_mass = !guesses.contains(column);
    } else if (column != Column::inertia && column != Column::spin) {
      guess.has_blanks |= guesses.try_emplace(column, "HEADING").second;
    }
  }
  if (!guesses.empty()) {
    guesses.insert(format.headings.begin(), format.headings.end());
    std::string list;
    const auto add = [&](Column column) {
      if (const auto entry = guesses.extract(column)) {
        // A comma would end the entry. It can be in the units, which need not be typed.
        const std::string_view heading = entry.mapped();
        const bool has_comma = heading.find(',') != std::string_view::npos;
        list += fmt::format(
            "{}{}={}", list.empty() ? "" : ",", name_of(column),
            has_comma ? trimmed(heading.substr(0, heading.find_first_of("(["))) : heading);
      }
    };
    for (const UsualHeadings& usual : usual_headings) {
      add(usual.column);
    }
    while (!guesses.empty()) {
      add(guesses.begin()->first);
    }
    guess.flags = "--columns " + shell_word(list);
  }
  if (needs_mass) {
    guess.flags += guess.flags.empty() ? "--mass 1" : " --mass 1";
  }
  return guess;
}

}  // namespace invar2d::harness
