#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"
#include "io/text_file.hpp"

namespace invar2d::harness {

/// The position of a column that a table lacks. Its cells are empty.
inline constexpr std::size_t no_position = std::numeric_limits<std::size_t>::max();

/// What is left of a heading to know it by: "# Step", "v_x" and "Mass (kg)" give step, vx and mass.
[[nodiscard]] std::string heading_key(std::string_view heading);
/// Empty, or a word such as "null" or "n/a".
[[nodiscard]] bool means_nothing(std::string_view cell);

/// How well the cells of a line would do as the header.
struct HeaderFit {
  bool is_complete = false;  ///< it has all the columns that are needed
  std::size_t known = 0;     ///< its headings that mean something
};

/// The rows of a CSV file or the like, however a program or a spreadsheet saved or packed them.
/// What cannot be read, or could mean two things, is an `InputError`.
class TableReader {
 public:
  using HeaderTest = std::function<HeaderFit(std::span<const std::string>)>;

  /// Reads up to the first complete header. If there is none, `headings` are those of the likeliest
  /// line, for the caller to refuse. `example` is a header to show if no line is likely.
  TableReader(const std::string& path, const HeaderTest& test, std::string_view example);

  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  /// Call before `next`. `numbers` are the positions that tell a row from a comment or from units;
  /// the first has a number in every row. No row may have fewer than `least_cells`.
  void expect(std::vector<std::size_t> numbers, std::size_t least_cells);

  /// False at the end.
  bool next();
  /// Without padding and quotes. Lasts until the next row.
  [[nodiscard, gnu::always_inline]] std::string_view cell(std::size_t position) const {
    const auto plain = [](char c) { return c > ' ' && static_cast<unsigned char>(c) < 0x7f; };
    const std::string_view text = position < cells_.size() ? cells_[position] : std::string_view();
    return text.empty() || (plain(text.front()) && plain(text.back())) ? text : trimmed(text);
  }
  /// NaN and infinity count. Nothing if the cell is no number.
  [[nodiscard]] std::optional<double> number(std::size_t position) {
    double value = 0;
    return read_number(position, value) ? std::optional(value) : std::nullopt;
  }
  /// The same for a hot loop, as an optional that a call returns goes through memory.
  bool read_number(std::size_t position, double& value);
  /// Whether "1,5" is a number here even in a column that may hold text.
  [[nodiscard]] bool takes_decimal_commas() const { return separator_ != ',' || comma_line_ != 0; }

  /// Where the current row starts, or the header.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return lines_.bytes_read(); }
  [[noreturn]] void fail(const std::string& cause);
  /// "`name` is "3 kg", but must be `wanted`".
  [[noreturn]] void refuse_cell(std::size_t position, std::string_view name,
                                std::string_view wanted);
  [[noreturn]] void refuse_number(std::size_t position, std::string_view name);

 private:
  void split_record(std::string_view line);
  void split_quoted(std::string_view line);
  [[nodiscard]] bool is_filler() const;
  [[nodiscard]] std::optional<double> unusual_number(std::string_view text);
  void note_if_doubtful(std::string_view text);
  void check_width();
  void check_decimal_marks(bool at_end) const;

  std::string path_;
  LineReader lines_;
  std::size_t line_ = 0;
  std::size_t header_line_ = 0;
  char separator_ = ',';
  std::vector<std::string> headings_;
  std::vector<std::size_t> numbers_;
  std::size_t least_cells_ = 0;
  std::vector<std::string_view> cells_;
  std::string unquoted_;  ///< holds the cells of a record that has quotes

  // The first line that showed each form of number, or 0.
  std::size_t point_line_ = 0;
  std::size_t comma_line_ = 0;
  std::size_t doubtful_line_ = 0;  ///< with a mark that could separate thousands
  bool comma_is_decimal_ = false;  ///< some comma cannot have been a thousands separator
  std::string doubtful_example_;
};

}  // namespace invar2d::harness
