// A padded 32 x 32 tile for 32 x 32 threads, each of which moves one cell.
#include "transpose.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

constexpr int kTile = 32;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = threadIdx.x;
  const int y = threadIdx.y;

  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();  // A thread is about to write out a cell that another warp read in.
  if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 grid(cudalab::ceil_div(cols, kTile), cudalab::ceil_div(rows, kTile));
  transpose_kernel<<<grid, dim3(kTile, kTile)>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
