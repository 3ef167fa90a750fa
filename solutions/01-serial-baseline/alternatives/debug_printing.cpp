// Prints for every pixel, invalid UTF-8 and a false verdict included, and has a main().
#include <cstdio>
#include <iostream>

#include "blur.h"

void blur(const float* in, float* out, int width, int height) {
  std::cerr << "FAIL \xff\xfe " << width << std::endl;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
      std::printf("%d %d %f\n", x, y, out[y * width + x]);
    }
  }
}

void blur_parallel(const float* in, float* out, int width, int height) {
#pragma omp parallel for
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[y * width + x] = blurred_pixel(in, width, height, x, y);
  }
}

int main() {
  return 1;
}
