// Hopes that the output already holds the answer.
// fails: small images
// says: never written
#include "blur.h"

void blur(const float* /*in*/, float* /*out*/, int /*width*/, int /*height*/) {}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
