// No staging, with 16 x 16 blocks. The L1 cache rescues much of the strided reading, so this is the
// fastest of the naive kernels.
// fails: in cache
// says: Too slow
#include "transpose.h"

#include <cudalab/indexing.h>

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];  // MISTAKE
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 grid(cudalab::ceil_div(rows, 16), cudalab::ceil_div(cols, 16));
  transpose_kernel<<<grid, dim3(16, 16)>>>(in, out, rows, cols);
}
