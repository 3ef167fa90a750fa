// The CPU baselines. They find the median by the same steps as the GPU does.
#include "common/worker/export.h"
#include "median.h"

static void filter_row(const std::uint8_t* in, std::uint8_t* out, int width, int height, int y) {
  for (int x = 0; x < width; ++x) {
    int window[3][3];
    for (int row = 0; row < 3; ++row) {
      const std::uint8_t* pixels = in + cudalab::clamp_index(y + row - 1, height) * width;
      for (int col = 0; col < 3; ++col) {
        window[row][col] = pixels[cudalab::clamp_index(x + col - 1, width)];
      }
    }
    out[y * width + x] = static_cast<std::uint8_t>(median_of_nine(window));
  }
}

void median_filter_serial(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  for (int y = 0; y < height; ++y) filter_row(in, out, width, height, y);
}
CUDALAB_EXPORT(median_filter_serial);

void median_filter_openmp(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
#pragma omp parallel for
  for (int y = 0; y < height; ++y) filter_row(in, out, width, height, y);
}
CUDALAB_EXPORT(median_filter_openmp);
