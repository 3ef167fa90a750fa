// Lets an exception out, with a terminal escape in its text.
// fails: small images
// says: threw an exception: \x1b[2Jsorry
#include <stdexcept>

#include "blur.h"

void blur(const float* /*in*/, float* /*out*/, int /*width*/, int /*height*/) {
  throw std::runtime_error("\x1b[2Jsorry");
}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
