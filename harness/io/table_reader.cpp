#include "io/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t max_record_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_lines_above_header = 200;

bool is_padding(char c) { return c == ' ' || c == '\t'; }

struct HeaderGuess {
  HeaderFit fit;
  std::size_t words = 0;
  char separator = ',';
  std::size_t line = 0;
  std::vector<std::string> headings;

  [[nodiscard]] auto rank() const { return std::tuple(fit.is_complete, fit.known, words); }
};

/// Any line may be a title, so a quote in it need not close, and is only dropped.
HeaderGuess guess_header(std::string_view line, char separator,
                         const TableReader::HeaderTest& test) {
  HeaderGuess guess{.separator = separator};
  bool has_numbers = false;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    std::string text(line.substr(start, end - start));
    std::erase(text, '"');
    guess.words += guess.headings.emplace_back(trimmed(text)).empty() ? 0 : 1;
    has_numbers = has_numbers || parse_number(text, true);
    start = end + 1;
  }
  guess.fit = test(guess.headings);
  // A heading with a line break in it hides those that follow.
  guess.fit.is_complete |= guess.fit.known > 2 && std::ranges::count(line, '"') % 2 != 0;
  // Of a line with no known heading, ask that it be neither data, JSON nor binary.
  const bool is_prose = std::ranges::none_of(
      line, [](char c) { return c == '{' || (c != '\t' && static_cast<unsigned char>(c) < ' '); });
  const bool is_likely = guess.fit.is_complete || guess.fit.known > 2 ||
                         (!has_numbers && (guess.fit.known > 0 || (is_prose && guess.words > 1)));
  return is_likely ? guess : HeaderGuess{};
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key = lower_case(trimmed(heading.substr(0, heading.find_first_of("(["))));
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '#' || c == '"'; });
  return key;
}

bool means_nothing(std::string_view cell) {
  constexpr std::array<std::string_view, 8> words{"",     "-",    "na",  "n/a",
                                                  "null", "none", "nil", "undefined"};
  return std::ranges::any_of(words, [&](auto word) { return same_ignoring_case(cell, word); });
}

TableReader::TableReader(const std::string& path, const HeaderTest& test, std::string_view example)
    : path_(path), lines_(path, max_record_bytes, Archives::unpacked) {
  HeaderGuess best;
  std::string_view text;
  while (!best.fit.is_complete && lines_.line_number() < max_lines_above_header &&
         lines_.next(text)) {
    for (const char separator : {',', ';', '\t', '|'}) {
      if (HeaderGuess guess = guess_header(text, separator, test); guess.rank() > best.rank()) {
        best = std::move(guess);
        best.line = lines_.line_number();
      }
    }
  }
  if (best.line == 0) {
    fail(fmt::format("{}; it must start with a header such as {}",
                     lines_.line_number() == 0 ? "the file is empty" : "found no header", example));
  }
  separator_ = best.separator;
  line_ = header_line_ = best.line;
  if (!best.fit.is_complete) {
    lines_.check_archive();
    headings_ = std::move(best.headings);
    return;
  }
  split_record(text);
  for (const std::string_view heading : cells_) {
    headings_.emplace_back(trimmed(heading));
  }
}

void TableReader::expect(std::vector<std::size_t> numbers, std::size_t least_cells) {
  numbers_ = std::move(numbers);
  least_cells_ = least_cells;
}

void TableReader::split_record(std::string_view line) {
  line_ = lines_.line_number();
  cells_.clear();
  if (line.find('"') != std::string_view::npos) {
    split_quoted(line);
    return;
  }
  const char* start = line.data();
  const char* const end = start + line.size();
  const char separator = separator_;
  for (const char* at = start; at != end; ++at) {
    if (*at == separator) {
      cells_.emplace_back(start, at);
      start = at + 1;
    }
  }
  cells_.emplace_back(start, end);
}

/// As in RFC 4180, with padding allowed around the quotes.
void TableReader::split_quoted(std::string_view line) {
  unquoted_.clear();
  std::vector<std::size_t> ends;
  ends.reserve(headings_.size());
  bool inside = false;
  bool cell_is_blank = true;
  while (true) {
    for (std::size_t k = 0; k < line.size(); ++k) {
      const char c = line[k];
      if (c == '"' && inside && k + 1 < line.size() && line[k + 1] == '"') {
        unquoted_ += line[++k];
      } else if (c == '"' && (inside || cell_is_blank)) {
        inside = !inside;
        cell_is_blank = false;
      } else if (c == separator_ && !inside) {
        ends.push_back(unquoted_.size());
        cell_is_blank = true;
      } else {
        unquoted_ += c;
        cell_is_blank = cell_is_blank && is_padding(c);
      }
    }
    if (!inside) {
      break;
    }
    if (unquoted_.size() > max_record_bytes || !lines_.next(line)) {
      fail("a quote opens here and never closes");
    }
    unquoted_ += '\n';
  }
  ends.push_back(unquoted_.size());
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    cells_.emplace_back(unquoted_.data() + start, end - start);
    start = end;
  }
}

/// A blank row, a comment, the header once more, or a row of units right under it.
bool TableReader::is_filler() const {
  const std::string_view first = cell(numbers_.front());
  if (!first.empty() && first.front() >= '0' && first.front() <= '9') {
    return false;
  }
  const auto is_unit = [&](std::size_t position) { return !parse_number(cell(position), true); };
  if (line_ == header_line_ + 1 && std::ranges::all_of(numbers_, is_unit)) {
    return true;
  }
  return trimmed(cells_.front()).starts_with('#') ||
         (!first.empty() && heading_key(first) == heading_key(headings_[numbers_.front()])) ||
         std::ranges::all_of(cells_, [](std::string_view text) { return trimmed(text).empty(); });
}

/// Empty cells may be left off the end of a row, and added to it.
void TableReader::check_width() {
  const std::size_t width = headings_.size();
  const auto blank = [](std::string_view text) { return trimmed(text).empty(); };
  if (cells_.size() > width && !std::all_of(cells_.begin() + width, cells_.end(), blank)) {
    fail(fmt::format("this row has {} cells, but the header has {}{}", cells_.size(), width,
                     separator_ == ',' ? "; a cell with a comma in it needs quotes" : ""));
  }
  if (cells_.size() < least_cells_) {
    fail(fmt::format("this row has only {} of the header's {} cells{}", cells_.size(), width,
                     lines_.line_ended() ? "" : "; the file seems to have been cut short"));
  }
}

bool TableReader::next() {
  if (comma_line_ != 0) {
    check_decimal_marks(false);
  }
  std::string_view text;
  do {
    if (!lines_.next(text)) {
      check_decimal_marks(true);
      return false;
    }
    split_record(text);
  } while (is_filler());
  if (cells_.size() != headings_.size()) {
    check_width();
  }
  return true;
}

bool TableReader::read_number(std::size_t position, double& value) {
  const std::string_view text = cell(position);
  // Tables are full of small whole numbers, which read faster as such.
  if (std::uint32_t whole = 0; text.size() <= 4) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error == std::errc{} && end == text.data() + text.size()) {
      value = whole;
      return true;
    }
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) {
    const std::optional<double> unusual = text.empty() ? std::nullopt : unusual_number(text);
    value = unusual.value_or(0);
    return unusual.has_value();
  }
  if (point_line_ == 0 && text.find('.') != std::string_view::npos) {
    point_line_ = line_;
  }
  note_if_doubtful(text);
  return true;
}

inline void TableReader::note_if_doubtful(std::string_view text) {
  if (doubtful_line_ == 0 && could_group_thousands(text)) {
    doubtful_line_ = line_;
    doubtful_example_ = text;
  }
}

std::optional<double> TableReader::unusual_number(std::string_view text) {
  if (const std::optional<double> value = parse_non_finite(text)) {
    return value;
  }
  const bool has_comma = text.find(',') != std::string_view::npos;
  const bool has_point = text.find('.') != std::string_view::npos;
  const std::optional<double> value = parse_number(text, has_comma);
  if (!value || (has_comma && has_point)) {
    return std::nullopt;
  }
  if (has_point && point_line_ == 0) {
    point_line_ = line_;
  }
  if (has_comma && comma_line_ == 0) {
    comma_line_ = line_;
  }
  note_if_doubtful(text);
  if (has_comma && !comma_is_decimal_) {
    comma_is_decimal_ = separator_ == ';' || !could_group_thousands(text);
  }
  return value;
}

void TableReader::check_decimal_marks(bool at_end) const {
  if (comma_line_ != 0 && point_line_ != 0 && doubtful_line_ != 0) {
    throw InputError({path_, doubtful_line_},
                     fmt::format("{} could mean two things, as line {} has a comma and line {} has "
                                 "a point; save the file with one decimal mark and no thousands "
                                 "separators",
                                 in_quotes(doubtful_example_), comma_line_, point_line_));
  }
  if (at_end && comma_line_ != 0 && !comma_is_decimal_) {
    throw InputError({path_, doubtful_line_},
                     fmt::format("the comma in {} could be a decimal mark or a thousands "
                                 "separator; save the file with decimal points",
                                 in_quotes(doubtful_example_)));
  }
}

void TableReader::fail(const std::string& cause) {
  // Damage to an archive shows first as a row that makes no sense.
  lines_.check_archive();
  throw InputError({path_, line_}, cause);
}

void TableReader::refuse_cell(std::size_t position, std::string_view name,
                              std::string_view wanted) {
  const std::string_view text = cell(position);
  fail(fmt::format("{} is {}, but must be {}", name, text.empty() ? "empty" : in_quotes(text),
                   wanted));
}

void TableReader::refuse_number(std::size_t position, std::string_view name) {
  const bool has_comma = cell(position).find(',') != std::string_view::npos;
  refuse_cell(position, name, has_comma ? "a number without thousands separators" : "a number");
}

}  // namespace invar2d::harness
