// One launch for each step, and one thread for each cell.
// fails: full size
// says: Too slow
#include "heat.h"

#include <cudalab/cuda_check.h>

__global__ void heat_kernel(const float* from, const float* power, float* to, int rows, int cols,
                            float conduction, float cooling) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  const int cell = row * cols + col;
  const float here = from[cell];
  const float around =
      from[max(row - 1, 0) * cols + col] + from[min(row + 1, rows - 1) * cols + col] +
      from[row * cols + max(col - 1, 0)] + from[row * cols + min(col + 1, cols - 1)];
  to[cell] = here + conduction * (around - 4 * here) - cooling * here + power[cell];
}

void heat(const float* start, const float* power, float* result, float* scratch, int rows, int cols,
          int steps, float conduction, float cooling) {
  const dim3 threads(32, 8);
  const dim3 blocks(cudalab::ceil_div(cols, threads.x), cudalab::ceil_div(rows, threads.y));
  const float* from = start;
  for (int left = steps; left > 0; --left) {
    float* to = left % 2 == 1 ? result : scratch;
    heat_kernel<<<blocks, threads>>>(from, power, to, rows, cols, conduction, cooling);
    from = to;
  }
  CUDA_CHECK(cudaGetLastError());
}
