// The writes are coalesced, but now a warp reads down a column of `in`. The caches soften this,
// yet each load still asks for 32 sectors.
// fails: in cache
// says: Too slow
#include "transpose.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];  // MISTAKE
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(rows, block.x), cudalab::ceil_div(cols, block.y));
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
