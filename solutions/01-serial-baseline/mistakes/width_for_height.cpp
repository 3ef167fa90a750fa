// Rows lie `width` pixels apart, not `height`. A square image hides the fault; a tall one sends
// the writes past the end of the output.
// fails: small images
// says: outside
#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      out[y * height + x] = blurred_pixel(in, width, height, x, y);  // MISTAKE
    }
  }
}

void blur_parallel(const float* in, float* out, int width, int height) {
#pragma omp parallel for
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
    }
  }
}
