// Blurs the input where it lies, then copies it out. That destroys the caller's image, and later
// pixels are computed from neighbours that are already blurred.
// fails: small images
// says: changed its input
#include "blur.h"

#include <algorithm>

void blur(const float* in, float* out, int width, int height) {
  float* image = const_cast<float*>(in);  // MISTAKE
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      image[y * width + x] = blurred_pixel(image, width, height, x, y);
    }
  }
  std::copy_n(image, width * height, out);
}

void blur_parallel(const float* in, float* out, int width, int height) {
#pragma omp parallel for
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
    }
  }
}
