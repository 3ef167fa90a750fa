/// @file
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cudalab {

/// Wrong usage, bad input, or a fault of the tool or the machine: never a student's failure.
/// Its message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace cudalab
