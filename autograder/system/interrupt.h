/// @file
/// Turns Ctrl-C into an exception, so that destructors stop children and remove scratch files.
#pragma once

#include <csignal>
#include <initializer_list>

#include "common/formats/error.h"

namespace cudalab {

inline volatile std::sig_atomic_t interrupted = 0;

inline void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(number, [](int /*number*/) { interrupted = 1; });
  }
}

/// Every loop that waits calls this.
inline void throw_if_interrupted() {
  if (interrupted != 0) throw Error("Interrupted.");
}

}  // namespace cudalab
