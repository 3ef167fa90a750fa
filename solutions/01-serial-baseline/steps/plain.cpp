// The two loops swapped, and one pragma. That is all it takes to pass.
#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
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
