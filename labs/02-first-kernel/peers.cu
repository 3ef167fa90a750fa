// The GPU code that an answer is timed against.
#include "common/worker/cublas.h"
#include "common/worker/export.h"

void saxpy_vendor(int n, float a, const float* x, float* y) {
  cudalab::check_cublas(cublasSaxpy(cudalab::cublas_handle(), n, &a, x, 1, y, 1));
}
CUDALAB_EXPORT(saxpy_vendor);
