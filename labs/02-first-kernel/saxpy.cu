#include "saxpy.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

#include <algorithm>
#include <cstddef>

__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  // TODO(step 1): work out which elements belong to this thread, and update them.
}

void saxpy(int n, float a, const float* x, float* y) {
  // TODO(step 2): choose a grid, launch saxpy_kernel, and check that the launch worked.
  cudalab::todo("Write saxpy_kernel, then launch it from saxpy (steps 1 and 2).");
}

void saxpy_from_host(int n, float a, const float* x, float* y) {
  // TODO(step 3): allocate, copy in, call saxpy, copy back, free.
  cudalab::todo("Write saxpy_from_host: allocate, copy in, call saxpy, copy back, free (step 3).");
}
