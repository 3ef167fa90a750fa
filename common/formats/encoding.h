/// @file
/// Text in encodings other than UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudalab {

/// Empty if the bytes are not valid in `from`. Encodings have iconv's names.
std::optional<std::string> converted(std::string bytes, const char* from, const char* to);

/// The bytes themselves if they are UTF-8, and else converted from the encoding `otherwise`.
std::string as_utf8(std::string_view bytes, const char* otherwise);

}  // namespace cudalab
