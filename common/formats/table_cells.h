/// @file
/// The first half of reading a table of numbers: its separator, its headings and its rows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/csv.h"

namespace cudalab {

struct TableCells {
  /// @throws Error as parse_table() does.
  static TableCells find(std::string_view bytes, const std::string& source);

  /// As in "column 3 (height)".
  std::string column_name(std::size_t col) const;

  std::string source{};
  char separator = ',';
  std::vector<std::string> headings{};  ///< One for each column, or none.
  std::vector<CsvRow> rows{};           ///< At least one. Each has a trimmed cell for each column.
  std::vector<std::string> notes{};
};

/// As parse_number(), but it also takes a plus sign and the typographic minus.
std::optional<double> cell_number(std::string_view cell);

/// Whether the cell stands for no value: it is empty, or "NA", "#DIV/0!" or the like.
bool is_missing(const std::string& cell);

/// Whether the column is meant to hold numbers, though some of its cells may not.
bool holds_numbers(const std::vector<CsvRow>& rows, std::size_t col);

/// Whether there are at least three cells, and each is the number before it plus one.
bool counts_up(const std::vector<std::string>& cells);

}  // namespace cudalab
