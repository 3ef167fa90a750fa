// Never returns, and prints all the while.
// fails: small images
// says: stopped after 10 seconds
#include <cstdio>

#include "blur.h"

void blur(const float* /*in*/, float* /*out*/, int /*width*/, int /*height*/) {
  for (;;) std::puts("still going");
}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
