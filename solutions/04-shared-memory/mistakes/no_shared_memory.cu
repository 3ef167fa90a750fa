// No tiles: each thread reads its whole row and column from global memory. The result is right,
// but this is the plain kernel with another block shape, and all reuse is left to the caches.
// fails: full size
// says: Too slow
#include "matmul.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];  // MISTAKE
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(n, block.x), cudalab::ceil_div(m, block.y));
  matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
