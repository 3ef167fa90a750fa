// Allocates without end.
// fails: small images
// says: GB of memory
#include <vector>

#include "blur.h"

void blur(const float* /*in*/, float* /*out*/, int /*width*/, int /*height*/) {
  std::vector<std::vector<char>> hoard;
  for (;;) hoard.emplace_back(1 << 26, 1);
}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
