#include "matmul.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

constexpr int kTile = 32;  // A block computes kTile x kTile cells of c.
// BEGIN SOLUTION
constexpr int kRowsPerThread = 4;

// Cells beyond the edge count as zero, which adds nothing to a sum.
__device__ float cell_or_zero(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}
// END SOLUTION

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  // BEGIN SOLUTION
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];

  // This thread owns column x of the tile, in kRowsPerThread rows from row y down.
  const int x = threadIdx.x;
  const int y = threadIdx.y * kRowsPerThread;
  const int col = blockIdx.x * kTile + x;
  const int row = blockIdx.y * kTile + y;

  float sums[kRowsPerThread] = {};
  for (int start = 0; start < k; start += kTile) {
    for (int r = 0; r < kRowsPerThread; ++r) {
      a_tile[y + r][x] = cell_or_zero(a, m, k, row + r, start + x);
      b_tile[y + r][x] = cell_or_zero(b, k, n, start + y + r, col);
    }
    __syncthreads();  // Nobody reads the tiles until everybody has filled them.

    for (int i = 0; i < kTile; ++i) {
      const float from_b = b_tile[i][x];  // One read of shared memory serves all the rows.
      for (int r = 0; r < kRowsPerThread; ++r) sums[r] += a_tile[y + r][i] * from_b;
    }
    __syncthreads();  // Nobody refills the tiles until everybody has read them.
  }

  for (int r = 0; r < kRowsPerThread; ++r) {
    if (row + r < m && col < n) c[(row + r) * n + col] = sums[r];
  }
  /* SKELETON
  // TODO(step 1): declare a tile of a and a tile of b in shared memory.
  // TODO(step 2): for each pair of tiles along k: load them, wait, add their products, wait.
  // TODO(step 3): store this thread's sum, if its cell lies inside c.
  END SOLUTION */
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // BEGIN SOLUTION
  const dim3 block(kTile, kTile / kRowsPerThread);
  const dim3 grid(cudalab::ceil_div(n, kTile), cudalab::ceil_div(m, kTile));
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
  /* SKELETON
  // TODO(step 4): launch one block for each tile of c.
  cudalab::todo("Write matmul_kernel, then launch one block for each tile of c from matmul.");
  END SOLUTION */
}
