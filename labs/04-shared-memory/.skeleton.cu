#include "matmul.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

constexpr int kTile = 32;  // A block computes kTile x kTile cells of c.

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO(step 1): declare a tile of a and a tile of b in shared memory.
  // TODO(step 2): for each pair of tiles along k: load them, wait, add their products, wait.
  // TODO(step 3): store this thread's sum, if its cell lies inside c.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO(step 4): launch one block for each tile of c.
  cudalab::todo("Write matmul_kernel, then launch one block for each tile of c from matmul.");
}
