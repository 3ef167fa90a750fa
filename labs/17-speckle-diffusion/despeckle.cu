#include "despeckle.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

using cudalab::ceil_div;
using cudalab::clamp_index;

__global__ void measure_kernel(const float* image, int cols, Region region, Sums* sums) {
  // TODO(step 1): add the region's pixels, and their squares, to *sums.
}

// TODO(step 1): write a kernel for the conductances, and one for the new image.
// TODO(step 3): fuse those two.
// TODO(step 4): let the fused kernel measure the image that it writes.

void despeckle(const float* image, float* speckle, float* result, float* scratch, Sums* sums,
               int rows, int cols, int steps, int top, int left, int height, int width) {
  // TODO(step 1): clear the sums, and launch the three kernels.
  // TODO(step 2): repeat that for each step, so that the last image lands in `result`.
  cudalab::todo("Write the three kernels of one step, then launch them from despeckle.");
}
