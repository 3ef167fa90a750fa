/// @file
/// Tables as spreadsheets save them, and as they can safely open them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab {

struct CsvRow {
  int line = 0;  ///< Where it starts.
  std::vector<std::string> cells{};
  bool unclosed = false;  ///< A quote in it runs to the end of the text.
};

/// A saved sheet's bytes as UTF-8, with plain spaces and LF line ends.
/// @throws Error, naming `source`, if they are not text.
std::string spreadsheet_text(std::string_view bytes, const std::string& source);

/// Leaves out records whose cells are all blank.
std::vector<CsvRow> parse_csv(std::string_view text, char separator);

/// @throws Error, with `source` and the line's number, if the row is unclosed.
void require_closed(const CsvRow& row, const std::string& source);

/// "12.5" or "12,5". Empty for anything else.
std::optional<double> parse_number(std::string text);

/// With an apostrophe before it, if a spreadsheet would take it for a formula.
std::string defused(const std::string& cell);
/// Quotes cells as needed, and ends with CRLF. It defuses none.
std::string raw_csv_line(const std::vector<std::string>& cells);
/// The same, with every cell defused.
std::string csv_line(std::vector<std::string> cells);

/// Tells Excel that a file is UTF-8.
constexpr const char* kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace cudalab
