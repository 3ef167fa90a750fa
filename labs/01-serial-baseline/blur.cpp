#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  // TODO(step 1): this is correct, but slow. Visit the pixels in the order they lie in memory.
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
    }
  }
}

void blur_parallel(const float* in, float* out, int width, int height) {
  // TODO(step 2): replace this call with a loop whose rows OpenMP shares among the cores.
  blur(in, out, width, height);
}
