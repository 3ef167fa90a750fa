#include "blur.h"

// BEGIN SOLUTION
// Blurs row y from left to right, which is the order in which its pixels lie in memory.
static void blur_row(const float* in, float* out, int width, int height, int y) {
  const float* above = in + cudalab::clamp_index(y - 1, height) * width;
  const float* middle = in + y * width;
  const float* below = in + cudalab::clamp_index(y + 1, height) * width;
  float* result = out + y * width;

  // Only the two end pixels can have a neighbour off the side. With those taken out, the loop
  // has no conditions left, and the compiler does several pixels per instruction.
  result[0] = blurred_pixel(in, width, height, 0, y);
  for (int x = 1; x < width - 1; ++x) {
    const auto row_sum = [x](const float* row) { return row[x - 1] + 2 * row[x] + row[x + 1]; };
    result[x] = (row_sum(above) + 2 * row_sum(middle) + row_sum(below)) / 16;
  }
  result[width - 1] = blurred_pixel(in, width, height, width - 1, y);
}

// END SOLUTION
void blur(const float* in, float* out, int width, int height) {
  // BEGIN SOLUTION
  for (int y = 0; y < height; ++y) {
    blur_row(in, out, width, height, y);
  }
  /* SKELETON
  // TODO(step 1): this is correct, but slow. Visit the pixels in the order they lie in memory.
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
    }
  }
  END SOLUTION */
}

void blur_parallel(const float* in, float* out, int width, int height) {
  // BEGIN SOLUTION
  // No row's result depends on another's, so the threads need no locks.
#pragma omp parallel for
  for (int y = 0; y < height; ++y) {
    blur_row(in, out, width, height, y);
  }
  /* SKELETON
  // TODO(step 2): replace this call with a loop whose rows OpenMP shares among the cores.
  blur(in, out, width, height);
  END SOLUTION */
}
