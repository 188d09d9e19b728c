#include "profile/logged_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/table_reader.hpp"
#include "profile/growth.hpp"

namespace invar2d::harness {
namespace {

constexpr std::array<std::string_view, 4> count_columns{"bodies", "pair_checks", "narrow_checks",
                                                        "seconds"};
constexpr std::size_t needed_count_columns = 2;

using CountPositions = std::array<std::size_t, count_columns.size()>;

/// The first of each.
CountPositions count_positions(std::span<const std::string> headings) {
  CountPositions positions{};
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const auto found = std::ranges::find(headings, heading_key(count_columns[k]), heading_key);
    positions[k] = found == headings.end() ? no_position : found - headings.begin();
  }
  return positions;
}

HeaderFit count_header_fit(std::span<const std::string> headings) {
  const CountPositions positions = count_positions(headings);
  return {positions[0] != no_position && positions[1] != no_position,
          positions.size() - std::ranges::count(positions, no_position)};
}

CountPositions read_count_header(TableReader& table, std::vector<std::string>& warnings) {
  const std::vector<std::string>& headings = table.headings();
  const CountPositions positions = count_positions(headings);
  std::vector<std::string> others;
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (std::ranges::count(positions, k) != 0 || headings[k].empty()) {
      continue;
    }
    if (std::ranges::count(count_columns, heading_key(headings[k]), heading_key) != 0) {
      table.fail(fmt::format("the header has the column {} twice", in_quotes(headings[k])));
    }
    others.push_back(headings[k]);
    warnings.push_back(fmt::format("the column {} is ignored", in_quotes(headings[k])));
  }
  std::vector<std::string> missing;
  for (std::size_t k = 0; k < needed_count_columns; ++k) {
    if (positions[k] == no_position) {
      const std::optional<std::string> near = nearest_word(count_columns[k], others);
      missing.push_back(in_quotes(count_columns[k]) +
                        (near ? fmt::format(" (is it {}?)", in_quotes(*near)) : ""));
    }
  }
  if (!missing.empty()) {
    table.fail(
        fmt::format("the header has no column{} {}; it needs bodies and pair_checks, and may have "
                    "narrow_checks and seconds",
                    missing.size() > 1 ? "s" : "", word_list(missing)));
  }
  table.expect({positions.begin(), positions.end()}, std::max(positions[0], positions[1]) + 1);
  return positions;
}

/// Nothing for an empty cell of a column that is not needed.
std::optional<double> read_count(TableReader& table, const CountPositions& positions,
                                 std::size_t column) {
  const std::size_t position = positions[column];
  if (column >= needed_count_columns && means_nothing(table.cell(position))) {
    return std::nullopt;
  }
  const std::optional<double> count = table.number(position);
  if (!count) {
    table.refuse_number(position, count_columns[column]);
  }
  // Beyond a 64-bit counter, a sum could overflow.
  if (!(*count >= 0 && *count <= 0x1p64)) {
    table.refuse_cell(position, count_columns[column], "a number from 0 to 2^64");
  }
  return count;
}

std::uint64_t read_body_count(TableReader& table, const CountPositions& positions) {
  const double bodies = *read_count(table, positions, 0);
  if (bodies != std::floor(bodies) || bodies > 0x1p53 ||
      could_group_thousands(table.cell(positions[0]))) {
    table.refuse_cell(positions[0], "bodies", "a whole number without thousands separators");
  }
  return static_cast<std::uint64_t>(bodies);
}

/// A spreadsheet may save the counts 900 and 3600 as "900" and "3.600", which would turn growth
/// into a fall. A column that mixes such forms needs some cell whose mark can only be decimal.
struct ThousandsWatch {
  bool has_whole = false;
  bool has_fraction = false;
  std::string doubtful;
  std::size_t doubtful_line = 0;

  void see(const TableReader& table, std::string_view cell) {
    if (cell.find_first_of(".,") == std::string_view::npos) {
      has_whole = has_whole || parse_whole(cell) > 0U;
    } else if (!table.takes_decimal_commas() || !could_group_thousands(cell)) {
      has_fraction = true;
    } else if (doubtful.empty()) {
      doubtful = cell;
      doubtful_line = table.line();
    }
  }

  void check(const std::string& path) const {
    if (has_whole && !has_fraction && !doubtful.empty()) {
      throw InputError({path, doubtful_line},
                       fmt::format("the mark in {} could be a decimal mark or a thousands "
                                   "separator; save the file with commas between cells, and no "
                                   "thousands separators",
                                   in_quotes(doubtful)));
    }
  }
};

struct LoggedMean {
  double sum = 0;
  double count = 0;

  [[nodiscard]] double value() const { return count > 0 ? sum / count : not_measured; }
};

/// Indexed as `count_columns`.
using LoggedMeans = std::array<LoggedMean, count_columns.size()>;

ProfileRow logged_row(std::uint64_t bodies, const LoggedMeans& means) {
  ProfileRow row{.broad_phase = std::nullopt,
                 .bodies = bodies,
                 .pair_checks_per_step = means[1].value(),
                 .narrow_checks_per_step = means[2].value(),
                 .contacts_per_step = not_measured,
                 .ns_per_step = 1e9 * means[3].value()};
  row.ns_per_body_step = row.ns_per_step / static_cast<double>(bodies);
  row.stage_ns_per_body_step.fill(not_measured);
  return row;
}

void warn_of_weak_fits(Profile& profile) {
  for (const GrowingMeasure& measure : growing_measures) {
    const auto zero = std::ranges::find(profile.rows, 0.0, measure.value);
    if (zero != profile.rows.end() && measure.value != &ProfileRow::bytes) {
      profile.warnings.push_back(fmt::format(
          "{} is 0 at {} bodies; its exponent leaves such sizes out", measure.name, zero->bodies));
    }
  }
  const std::uint64_t least = profile.rows.front().bodies;
  const std::uint64_t most = profile.rows.back().bodies;
  if (least < most && most < 2 * least) {
    profile.warnings.push_back(fmt::format(
        "the sizes run only from {} to {} bodies, so the exponents say little", least, most));
  }
}

}  // namespace

Profile read_logged_counts(const std::string& path) {
  Profile profile{.scenario = path};
  TableReader table(path, count_header_fit, "bodies,pair_checks");
  const CountPositions positions = read_count_header(table, profile.warnings);
  std::map<std::uint64_t, LoggedMeans> sizes;
  std::array<ThousandsWatch, count_columns.size()> marks;
  while (table.next()) {
    const std::uint64_t bodies = read_body_count(table, positions);
    LoggedMeans& means = sizes[bodies];
    for (std::size_t k = 1; k < means.size(); ++k) {
      if (const std::optional<double> count = read_count(table, positions, k)) {
        means[k].sum += *count;
        means[k].count += 1;
        marks[k].see(table, table.cell(positions[k]));
      }
    }
    profile.steps += bodies > 0 ? 1 : 0;
  }
  for (const ThousandsWatch& column : marks) {
    column.check(path);
  }
  if (sizes.erase(0) != 0) {
    profile.warnings.emplace_back("the rows with 0 bodies are left out");
  }
  if (sizes.empty()) {
    throw InputError({path}, "the table has a header, but no row with bodies");
  }
  for (const auto& [bodies, means] : sizes) {
    profile.rows.push_back(logged_row(bodies, means));
  }
  profile.fits.push_back(fit_growth(profile.rows));
  profile.fits.back().broad_phase = std::nullopt;
  warn_of_weak_fits(profile);
  return profile;
}

}  // namespace invar2d::harness
