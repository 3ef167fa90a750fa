// The baseline: the loop that the skeleton starts with, one column after another.
#include "blur.h"
#include "common/worker/export.h"

void blur_serial(const float* in, float* out, int width, int height) {
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      out[y * width + x] = blurred_pixel(in, width, height, x, y);
    }
  }
}
CUDALAB_EXPORT(blur_serial);
