// The GPU code that an answer is timed against.
#include <cudalab/indexing.h>

#include "common/worker/cublas.h"
#include "common/worker/export.h"

// The naive kernel: a warp reads along a row, and so writes down a column.
__global__ void naive_kernel(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose_plain(const float* in, float* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(cols, block.x), cudalab::ceil_div(rows, block.y));
  naive_kernel<<<grid, block>>>(in, out, rows, cols);
}
CUDALAB_EXPORT(transpose_plain);

// geam computes alpha * op(A) + beta * B; here op transposes and beta is zero.
void transpose_vendor(const float* in, float* out, int rows, int cols) {
  const float one = 1;
  const float zero = 0;
  cudalab::check_cublas(cublasSgeam(cudalab::cublas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols,
                                    &one, in, cols, &zero, out, rows, out, rows));
}
CUDALAB_EXPORT(transpose_vendor);
