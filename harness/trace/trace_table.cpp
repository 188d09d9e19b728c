#include "trace/trace_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t max_record_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_lines_above_header = 200;
constexpr std::size_t no_position = std::numeric_limits<std::size_t>::max();
constexpr std::array required_columns{Column::step, Column::id, Column::mass, Column::x,
                                      Column::y,    Column::vx, Column::vy};

bool is_padding(char c) { return c == ' ' || c == '\t'; }

std::string_view unpadded(std::string_view text) {
  const auto plain = [](char c) { return c > ' ' && static_cast<unsigned char>(c) < 0x7f; };
  return text.empty() || (plain(text.front()) && plain(text.back())) ? text : trimmed(text);
}

/// "# Step", "v_x" and "Mass (kg)" name columns too.
std::optional<Column> column_named(std::string_view heading) {
  const auto letters = [](std::string_view text) {
    std::string kept = lower_case(trimmed(text.substr(0, text.find_first_of("(["))));
    std::erase_if(kept, [](char c) { return c == ' ' || c == '_' || c == '#' || c == '"'; });
    return kept;
  };
  const std::string wanted = letters(heading);
  for (std::size_t k = 0; k < column_names.size(); ++k) {
    if (wanted == letters(column_names[k])) {
      return static_cast<Column>(k);
    }
  }
  return std::nullopt;
}

std::size_t count_headings(std::string_view line, char separator) {
  std::size_t count = 0;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    count += column_named(line.substr(start, end - start)) ? 1 : 0;
    start = end + 1;
  }
  return count;
}

struct HeaderGuess {
  char separator = ',';
  std::size_t headings = 0;
};

HeaderGuess guess_header(std::string_view line) {
  HeaderGuess best;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (const std::size_t headings = count_headings(line, separator); headings > best.headings) {
      best = {separator, headings};
    }
  }
  return best;
}

/// A title may well mention "step, mass".
constexpr std::size_t least_headings = 3;

/// What C, C#, Java, JavaScript and Python print for NaN and infinity.
std::optional<double> parse_non_finite(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  const std::string word = lower_case(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
  if (word == "nan" || word.starts_with("nan(") || word.starts_with("1.#ind") ||
      word.starts_with("1.#qnan")) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (word == "inf" || word == "infinity" || word == "∞" || word.starts_with("1.#inf")) {
    return sign * std::numeric_limits<double>::infinity();
  }
  return std::nullopt;
}

/// As "1,234" and "1.234" could, and "0,234" and "1,23" could not.
bool could_group_thousands(std::string_view number) {
  if (number.size() < 5 || (number[number.size() - 4] != '.' && number[number.size() - 4] != ',')) {
    return false;
  }
  number.remove_prefix(std::min(number.find_first_of("0123456789"), number.size()));
  return number.size() >= 5 && number.size() <= 7 && number.front() != '0' &&
         number.find_first_not_of("0123456789,.") == std::string_view::npos;
}

bool means_nothing(std::string_view text) {
  constexpr std::array<std::string_view, 6> words{"", "-", "na", "n/a", "null", "none"};
  return std::ranges::any_of(words, [&](auto word) { return same_ignoring_case(text, word); });
}

}  // namespace

TraceTable::TraceTable(const std::string& path) : path_(path), lines_(path, max_record_bytes) {
  find_header();
  read_header();
}

void TraceTable::find_header() {
  std::string_view line;
  while (lines_.line_number() < max_lines_above_header && lines_.next(line)) {
    if (const HeaderGuess guess = guess_header(line); guess.headings >= least_headings) {
      separator_ = guess.separator;
      split_record(line);
      return;
    }
  }
  fail(fmt::format("{}; a trace starts with a header such as step,id,mass,x,y,vx,vy",
                   lines_.line_number() == 0 ? "the file is empty" : "found no header"));
}

void TraceTable::read_header() {
  header_line_ = line_;
  width_ = cells_.size();
  positions_.fill(no_position);
  for (std::size_t k = 0; k < width_; ++k) {
    const std::optional<Column> column = column_named(cells_[k]);
    if (!column) {
      if (!trimmed(cells_[k]).empty()) {
        columns_.unknown.emplace_back(trimmed(cells_[k]));
      }
      continue;
    }
    if (columns_.has(*column)) {
      fail(fmt::format("the header has the column \"{}\" twice", column_names[index_of(*column)]));
    }
    columns_.present.set(index_of(*column));
    positions_[index_of(*column)] = k;
    if (index_of(*column) < number_columns) {
      numbers_.push_back(*column);
    }
  }
  for (const Column column : required_columns) {
    if (!columns_.has(column)) {
      const std::string_view name = column_names[index_of(column)];
      const std::optional<std::string> near = nearest_word(name, columns_.unknown);
      fail(fmt::format("the header has no column \"{}\"{}; a trace needs step,id,mass,x,y,vx,vy",
                       name, near ? fmt::format(" (is it {}?)", in_quotes(*near)) : ""));
    }
  }
  if (columns_.has(Column::inertia) != columns_.has(Column::spin)) {
    fail(fmt::format("the header has no column \"{}\"; give both inertia and spin, or neither",
                     columns_.has(Column::spin) ? "inertia" : "spin"));
  }
}

void TraceTable::split_record(std::string_view line) {
  line_ = lines_.line_number();
  cells_.clear();
  if (line.find('"') != std::string_view::npos) {
    split_quoted(line);
    return;
  }
  const char* start = line.data();
  const char* const end = start + line.size();
  for (const char* at = start; at != end; ++at) {
    if (*at == separator_) {
      cells_.emplace_back(start, at);
      start = at + 1;
    }
  }
  cells_.emplace_back(start, end);
}

/// As in RFC 4180, with padding allowed around the quotes.
void TraceTable::split_quoted(std::string_view line) {
  unquoted_.clear();
  std::vector<std::size_t> ends;
  ends.reserve(width_);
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

inline std::string_view TraceTable::cell(Column column) const {
  const std::size_t position = positions_[index_of(column)];
  return position < cells_.size() ? unpadded(cells_[position]) : std::string_view{};
}

/// A blank row, a comment, the header once more, or a row of units right under it.
bool TraceTable::is_filler() const {
  const std::string_view step = cell(Column::step);
  if (!step.empty() && step.front() >= '0' && step.front() <= '9') {
    return false;
  }
  const auto is_unit = [&](Column column) { return !parse_number(cell(column), true); };
  if (line_ == header_line_ + 1 && std::ranges::all_of(numbers_, is_unit) &&
      is_unit(Column::step)) {
    return true;
  }
  return trimmed(cells_.front()).starts_with('#') || column_named(step) == Column::step ||
         std::ranges::all_of(cells_, [](std::string_view text) { return trimmed(text).empty(); });
}

/// Empty cells may be left off the end of a row, and added to it.
void TraceTable::check_width() const {
  const auto blank = [](std::string_view text) { return trimmed(text).empty(); };
  if (cells_.size() > width_ && !std::all_of(cells_.begin() + width_, cells_.end(), blank)) {
    fail(fmt::format("this row has {} cells, but the header has {}{}", cells_.size(), width_,
                     separator_ == ',' ? "; a cell with a comma in it needs quotes" : ""));
  }
  const auto missing = [&](Column column) { return positions_[index_of(column)] >= cells_.size(); };
  if (std::ranges::any_of(required_columns, missing)) {
    fail(fmt::format("this row has only {} of the header's {} cells{}", cells_.size(), width_,
                     lines_.line_ended() ? "" : "; the file seems to have been cut short"));
  }
}

bool TraceTable::next(std::uint64_t& step, TraceRow& row) {
  std::string_view line;
  do {
    if (!lines_.next(line)) {
      check_decimal_marks(true);
      return false;
    }
    split_record(line);
  } while (is_filler());
  if (cells_.size() != width_) {
    check_width();
  }
  step = read_step();
  row.line = line_;
  row.kind = read_kind();
  row.id = cell(Column::id);
  if (row.id.empty()) {
    fail("this row has no id");
  }
  row.parent = cell(Column::parent);
  row.numbers.fill(0);
  for (const Column column : numbers_) {
    row[column] = read_number(column);
  }
  if (row.kind == RowKind::state && row[Column::mass] < 0) {
    fail(fmt::format("mass is {}, but must be 0 or more", in_quotes(cell(Column::mass))));
  }
  if (comma_line_ != 0) {
    check_decimal_marks(false);
  }
  return true;
}

std::uint64_t TraceTable::read_step() {
  constexpr double largest_exact = 0x1p53;
  const std::string_view text = cell(Column::step);
  std::uint64_t step = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), step);
  if (error == std::errc{} && end == text.data() + text.size()) {
    return step;
  }
  const double number = read_number(Column::step);
  if (number != std::floor(number) || number < 0 || number > largest_exact) {
    fail(fmt::format("step is {}, but must be a whole number, 0 or more", in_quotes(text)));
  }
  return static_cast<std::uint64_t>(number);
}

RowKind TraceTable::read_kind() const {
  const std::string_view text = cell(Column::event);
  if (text.empty() || means_nothing(text)) {
    return RowKind::state;
  }
  if (same_ignoring_case(text, "spawn")) {
    return RowKind::spawn;
  }
  if (!same_ignoring_case(text, "remove")) {
    fail(fmt::format("event is {}, but must be spawn, remove or empty", in_quotes(text)));
  }
  return RowKind::remove;
}

double TraceTable::read_number(Column column) {
  const std::string_view text = cell(column);
  // Traces are full of small whole numbers, which read faster as such.
  if (std::uint32_t whole = 0; text.size() <= 4) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error == std::errc{} && end == text.data() + text.size()) {
      return whole;
    }
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) {
    return read_unusual_number(column);
  }
  if (point_line_ == 0 && text.find('.') != std::string_view::npos) {
    point_line_ = line_;
  }
  note_if_doubtful(text);
  return number;
}

inline void TraceTable::note_if_doubtful(std::string_view number) {
  if (doubtful_line_ == 0 && could_group_thousands(number)) {
    doubtful_line_ = line_;
    doubtful_example_ = number;
  }
}

double TraceTable::read_unusual_number(Column column) {
  const std::string_view text = cell(column);
  const std::string_view name = column_names[index_of(column)];
  const bool may_be_empty =
      (column >= Column::jx && column != Column::step) || column == Column::angle;
  if (may_be_empty && (text.empty() || means_nothing(text))) {
    return 0;
  }
  if (text.empty()) {
    fail(fmt::format("{} is empty, but must be a number", name));
  }
  const bool has_comma = text.find(',') != std::string_view::npos;
  const bool has_point = text.find('.') != std::string_view::npos;
  if (const std::optional<double> number = parse_non_finite(text)) {
    return *number;
  }
  const std::optional<double> number = parse_number(text, has_comma);
  if (!number || (has_comma && has_point)) {
    fail(fmt::format("{} is {}, but must be a number{}", name, in_quotes(text),
                     has_comma ? " without thousands separators" : ""));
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
  return *number;
}

void TraceTable::check_decimal_marks(bool at_end) const {
  if (comma_line_ != 0 && point_line_ != 0 && doubtful_line_ != 0) {
    throw InputError({path_, doubtful_line_},
                     fmt::format("{} could mean two things, as line {} has a comma and line {} has "
                                 "a point; save the trace with one decimal mark and no thousands "
                                 "separators",
                                 in_quotes(doubtful_example_), comma_line_, point_line_));
  }
  if (at_end && comma_line_ != 0 && !comma_is_decimal_) {
    throw InputError({path_, doubtful_line_},
                     fmt::format("the comma in {} could be a decimal mark or a thousands "
                                 "separator; save the trace with decimal points",
                                 in_quotes(doubtful_example_)));
  }
}

void TraceTable::fail(const std::string& cause) const { throw InputError({path_, line_}, cause); }

}  // namespace invar2d::harness
