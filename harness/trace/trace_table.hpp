#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_reader.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {

/// The rows of a trace in the order of the file. What cannot be read is an `InputError`.
class TraceTable {
 public:
  /// Reads up to the header.
  TraceTable(const std::string& path, const TraceFormat& format);

  /// Goes to the next row, and reads its step, line and id. False at the end.
  bool next(std::uint64_t& step, TraceRow& row);
  /// Reads the rest of that row. The numbers that the trace has no column for are left as they are.
  void read_values(TraceRow& row);

  [[nodiscard]] const TraceColumns& columns() const { return columns_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return table_.bytes_read(); }

 private:
  [[nodiscard]] std::size_t position(Column column) const { return positions_[index_of(column)]; }
  [[nodiscard]] std::string_view cell(Column column) const { return table_.cell(position(column)); }
  [[nodiscard]] std::uint64_t read_step();
  void read_event(TraceRow& row);
  [[nodiscard]] double absent_number(Column column, const TraceRow& row);
  [[nodiscard]] bool read_flag(Column column);
  [[nodiscard]] double read_potential();
  [[nodiscard]] double read_radius(const TraceRow& row);
  void reject(Column column, std::string_view wanted);
  void keep_cells(TraceRow& row) const;

  TraceFormat format_;
  TableReader table_;
  TraceColumns columns_;
  std::array<std::size_t, column_names.size()> positions_{};
  std::vector<Column> numbers_;  ///< those that this trace has, from mass to the gross sums
  /// The columns that may be the log's own, and have had only empty cells.
  std::bitset<column_names.size()> unproven_;
};

}  // namespace invar2d::harness
