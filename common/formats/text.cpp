#include "common/formats/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "common/formats/encoding.h"

namespace cudalab {
namespace {

// The length of the printable character that `bytes` starts with, or 0 if it starts with none.
std::size_t printable_length(std::string_view bytes) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
  if (byte(0) < 0x80) return byte(0) == '\n' || byte(0) == '\t' || std::isprint(byte(0)) ? 1 : 0;
  if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
  const std::size_t length = byte(0) < 0xE0 ? 2 : (byte(0) < 0xF0 ? 3 : 4);
  if (bytes.size() < length) return 0;
  char32_t code = byte(0) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
    code = code << 6U | (byte(i) & 0x3FU);
  }
  constexpr char32_t kLowest[] = {0, 0, 0xA0, 0x800, 0x10000};  // Below 0xA0 lie control codes.
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLowest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string raw(bytes);
  // Malformed UTF-16 stays as it is, to be refused as binary.
  if (utf16) raw = converted(raw, "UTF-16", "UTF-8").value_or(raw);
  std::string text;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] != '\r') {
      text += raw[i];
    } else if (raw[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = printable_length(bytes);
    text += length > 0 ? std::string(bytes.substr(0, length))
                       : fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string without_markup(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (contains("&<>\"'", {&c, 1})) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string wrapped(std::string_view text, std::size_t indent, std::size_t width) {
  const std::size_t room = width - indent;
  std::string result;
  for (const std::string& whole : split_lines(text)) {
    std::string_view line = whole;
    do {
      std::size_t end = line.size() <= room ? line.size() : line.rfind(' ', room);
      if (end == std::string_view::npos) end = std::min(line.find(' '), line.size());
      if (!result.empty()) result += '\n' + std::string(indent, ' ');
      result += line.substr(0, end);
      line.remove_prefix(std::min(end + 1, line.size()));
    } while (!line.empty());
  }
  return result;
}

}  // namespace cudalab
