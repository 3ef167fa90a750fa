// The CPU baselines. The inner loop runs along rows of b and c, as lab 01 teaches.
#include <algorithm>

#include "common/worker/export.h"

static void multiply_row(const float* a_row, const float* b, float* c_row, int n, int k) {
  std::fill_n(c_row, n, 0.0F);
  for (int i = 0; i < k; ++i) {
    const float from_a = a_row[i];
    for (int col = 0; col < n; ++col) c_row[col] += from_a * b[i * n + col];
  }
}

void matmul_serial(const float* a, const float* b, float* c, int m, int n, int k) {
  for (int row = 0; row < m; ++row) multiply_row(a + row * k, b, c + row * n, n, k);
}
CUDALAB_EXPORT(matmul_serial);

void matmul_openmp(const float* a, const float* b, float* c, int m, int n, int k) {
#pragma omp parallel for
  for (int row = 0; row < m; ++row) multiply_row(a + row * k, b, c + row * n, n, k);
}
CUDALAB_EXPORT(matmul_openmp);
