/// @file
/// Command lines, as they are put together.
#pragma once

#include <string>
#include <vector>

namespace cudalab {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace cudalab
