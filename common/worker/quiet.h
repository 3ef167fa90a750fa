/// @file
/// Put in front of a file for its timed build, so that debug printing costs no time. Arguments are
/// still evaluated, since they may have side effects.
#pragma once

#include <cudalab/indexing.h>

#include <cstdio>
#include <iostream>

template <class... Arguments>
CUDALAB_HOST_DEVICE int cudalab_discard(Arguments... /*unused*/) {
  return 0;
}

struct CudalabQuietStream {
  template <class Anything>
  CudalabQuietStream& operator<<(const Anything& /*unused*/) {
    return *this;
  }
  CudalabQuietStream& operator<<(std::ostream& (* /*manipulator*/)(std::ostream&)) { return *this; }
  CudalabQuietStream& flush() { return *this; }
};
inline CudalabQuietStream cudalab_quiet_stream;

// NOLINTNEXTLINE(cert-dcl58-cpp): std::printf and std::cout must still name something.
namespace std {
using ::cudalab_discard;
using ::cudalab_quiet_stream;
}  // namespace std

#define printf(...) cudalab_discard(__VA_ARGS__)
#define fprintf(...) cudalab_discard(__VA_ARGS__)
#define puts(...) cudalab_discard(__VA_ARGS__)
#define fputs(...) cudalab_discard(__VA_ARGS__)
#define putchar(...) cudalab_discard(__VA_ARGS__)
#define fwrite(...) cudalab_discard(__VA_ARGS__)
#define fflush(...) cudalab_discard(__VA_ARGS__)
#define cout cudalab_quiet_stream
#define cerr cudalab_quiet_stream
#define clog cudalab_quiet_stream
