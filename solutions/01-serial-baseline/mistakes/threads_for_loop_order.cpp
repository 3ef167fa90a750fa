// Adds threads to blur and keeps the column order. The wasted work is shared out, not removed,
// so the CPU time stays high.
// fails: loop order
// says: Too slow
#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
#pragma omp parallel for
  for (int x = 0; x < width; ++x) {  // MISTAKE
    for (int y = 0; y < height; ++y) {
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
