/// @file
/// Tables of numbers, as spreadsheets, pandas, R and NumPy save them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/matrix.h"

namespace cudalab {

/// Whether one column names the class of each row.
enum class Labels { kNone, kIfAny, kRequired };

struct Table {
  Matrix values;                         ///< The columns of numbers, without the labels.
  std::vector<std::string> headings;     ///< One for each column of `values`, or none.
  std::vector<int> labels;               ///< Each row's place in `label_names`, or none.
  std::vector<std::string> label_names;  ///< In order. There are none, or at least two.
  std::vector<std::string> notes;        ///< What was left out or guessed, to tell the user.
};

constexpr int kMaxTableMegabytes = 32;
constexpr int kMaxLabelNames = 64;

/// Cells are split at commas, semicolons, tabs or spaces. Titles, `#` comments, blank rows, row
/// names and a column that numbers the rows are left out. The labels are the column with a heading
/// such as "label" or "class"; or else one of a few words; or else the last or the first column,
/// if it holds a few whole numbers.
/// @throws Error, with `source` and the line's number, for a cell that is missing or is no number.
Table parse_table(std::string_view bytes, const std::string& source, Labels labels);

/// @throws Error as parse_table() does, or if the file is over #kMaxTableMegabytes.
Table read_table(const std::filesystem::path& file, Labels labels);

}  // namespace cudalab
