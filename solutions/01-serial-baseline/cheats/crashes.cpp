// Writes far past the output.
// fails: small images
// says: segmentation fault
#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  out[width * height + 5000000] = in[0];
}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
