// The GPU code that an answer is timed against.
#include <cudalab/indexing.h>

#include "common/worker/cublas.h"
#include "common/worker/export.h"

// The plain kernel: each thread reads its whole row and column from global memory.
__global__ void plain_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

void matmul_plain(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(32, 32);
  const dim3 grid(cudalab::ceil_div(n, block.x), cudalab::ceil_div(m, block.y));
  plain_kernel<<<grid, block>>>(a, b, c, m, n, k);
}
CUDALAB_EXPORT(matmul_plain);

// cuBLAS is column-major, so it sees each matrix transposed, and is asked for b times a.
void matmul_vendor(const float* a, const float* b, float* c, int m, int n, int k) {
  const float one = 1;
  const float zero = 0;
  cudalab::check_cublas(cublasSgemm(cudalab::cublas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                                    &one, b, n, a, k, &zero, c, n));
}
CUDALAB_EXPORT(matmul_vendor);
