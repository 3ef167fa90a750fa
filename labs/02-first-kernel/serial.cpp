// The CPU baselines.
#include "common/worker/export.h"

void saxpy_serial(int n, float a, const float* x, float* y) {
  for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}
CUDALAB_EXPORT(saxpy_serial);

void saxpy_openmp(int n, float a, const float* x, float* y) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}
CUDALAB_EXPORT(saxpy_openmp);
