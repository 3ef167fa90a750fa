/// @file
/// Text as editors save it, and as programs print it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab {

/// A text file's bytes as UTF-8 with LF line ends and no byte-order mark. UTF-16 is converted.
std::string decode_text(std::string_view bytes);

/// Valid UTF-8 that cannot steer a terminal: control and stray bytes are shown as `\xNN`.
std::string printable(std::string_view bytes);

/// The same, and it stays text in HTML or SVG, in an attribute too.
std::string without_markup(std::string_view text);

std::vector<std::string> split_lines(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Breaks lines at spaces to fit `width`, and indents all but the first by `indent`.
std::string wrapped(std::string_view text, std::size_t indent, std::size_t width);

}  // namespace cudalab
