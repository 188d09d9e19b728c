#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/text_file.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {

/// The rows of a trace in the order of the file, however a program or a spreadsheet saved them.
/// What cannot be read, or could mean two things, is an `InputError`.
class TraceTable {
 public:
  /// Reads up to the header.
  explicit TraceTable(const std::string& path);

  /// False at the end.
  bool next(std::uint64_t& step, TraceRow& row);
  [[nodiscard]] const TraceColumns& columns() const { return columns_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return lines_.bytes_read(); }

 private:
  void find_header();
  void read_header();
  void split_record(std::string_view line);
  void split_quoted(std::string_view line);
  [[nodiscard]] bool is_filler() const;
  [[nodiscard]] std::string_view cell(Column column) const;
  [[nodiscard]] std::uint64_t read_step();
  [[nodiscard]] RowKind read_kind() const;
  [[nodiscard]] double read_number(Column column);
  [[nodiscard]] double read_unusual_number(Column column);
  void note_if_doubtful(std::string_view number);
  void check_width() const;
  void check_decimal_marks(bool at_end) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string path_;
  LineReader lines_;
  std::size_t line_ = 0;  ///< where the current record starts
  std::size_t header_line_ = 0;
  char separator_ = ',';
  TraceColumns columns_;
  std::size_t width_ = 0;
  std::array<std::size_t, column_names.size()> positions_{};
  std::vector<Column> numbers_;  ///< the columns of numbers that this trace has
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
