/// @file
/// Marks the part of a skeleton that is yours to write.
#pragma once

#include <stdexcept>

namespace cudalab {

/// Thrown by todo().
class NotWrittenYet : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Stops the check and shows `next_step`. Delete the call once you have done what it says.
[[noreturn]] inline void todo(const char* next_step) {
  throw NotWrittenYet(next_step);
}

}  // namespace cudalab
