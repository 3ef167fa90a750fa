#include "transpose.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  // TODO(step 1): copy this block's tile of `in` to shared memory, reading along rows.
  // TODO(step 2): wait, then copy the tile to its place in `out`, writing along rows.
  // TODO(step 3): get rid of the bank conflicts.
}

void transpose(const float* in, float* out, int rows, int cols) {
  // TODO(step 1): launch one block for each tile of `in`.
  cudalab::todo("Write transpose_kernel, then launch one block for each tile from transpose.");
}
