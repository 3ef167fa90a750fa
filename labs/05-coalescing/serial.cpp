// The CPU baselines. They go tile by tile, since a CPU's cache suffers from strides too.
#include <algorithm>

#include "common/worker/export.h"

constexpr int kTile = 32;

static void transpose_band(const float* in, float* out, int rows, int cols, int left) {
  for (int top = 0; top < rows; top += kTile) {
    for (int col = left; col < std::min(left + kTile, cols); ++col) {
      for (int row = top; row < std::min(top + kTile, rows); ++row) {
        out[col * rows + row] = in[row * cols + col];
      }
    }
  }
}

void transpose_serial(const float* in, float* out, int rows, int cols) {
  for (int left = 0; left < cols; left += kTile) transpose_band(in, out, rows, cols, left);
}
CUDALAB_EXPORT(transpose_serial);

void transpose_openmp(const float* in, float* out, int rows, int cols) {
#pragma omp parallel for
  for (int left = 0; left < cols; left += kTile) transpose_band(in, out, rows, cols, left);
}
CUDALAB_EXPORT(transpose_openmp);
