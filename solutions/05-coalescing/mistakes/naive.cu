// A warp reads along a row of `in`, and so writes down a column of `out`: 32 sectors, not 4.
// fails: full size
// says: Too slow
#include "transpose.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];  // MISTAKE
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(cols, block.x), cudalab::ceil_div(rows, block.y));
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
