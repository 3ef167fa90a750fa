#include "common/formats/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace cudalab {

std::optional<std::string> converted(std::string bytes, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(4 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(text) : std::nullopt;
}

std::string as_utf8(std::string_view bytes, const char* otherwise) {
  std::string text(bytes);
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (std::ranges::all_of(text, is_ascii) || converted(text, "UTF-8", "UTF-8")) return text;
  return converted(text, otherwise, "UTF-8").value_or(text);
}

}  // namespace cudalab
