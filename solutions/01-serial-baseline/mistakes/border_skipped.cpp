// The loops stop one pixel short of each edge, so the border of the output is left as it was.
// blurred_pixel already copes with the edges.
// fails: small images
// says: never written
#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  for (int y = 1; y < height - 1; ++y) {   // MISTAKE
    for (int x = 1; x < width - 1; ++x) {  // MISTAKE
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
