#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  // BEGIN SOLUTION
  // threadIdx.x runs along a row, so the 32 threads of a warp read neighbouring bytes.
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;  // The grid is rounded up, so it overhangs the image.

  int window[3][3];
  for (int row = 0; row < 3; ++row) {
    for (int col = 0; col < 3; ++col) {
      const int source_y = cudalab::clamp_index(y + row - 1, height);
      const int source_x = cudalab::clamp_index(x + col - 1, width);
      window[row][col] = in[source_y * width + source_x];
    }
  }
  out[y * width + x] = static_cast<std::uint8_t>(median_of_nine(window));
  /* SKELETON
  // TODO(step 1): find this thread's pixel (x, y), and return if it lies outside the image.
  // TODO(step 2): gather the 3 x 3 window around it, and store median_of_nine(window).
  END SOLUTION */
}

void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  // BEGIN SOLUTION
  const dim3 block(32, 8);  // Eight warps, each on a row of its own.
  const dim3 grid(cudalab::ceil_div(width, block.x), cudalab::ceil_div(height, block.y));
  median_kernel<<<grid, block>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
  /* SKELETON
  // TODO(step 3): launch median_kernel on a 2D grid that covers the image.
  cudalab::todo("Write median_kernel, then launch it on a 2D grid from median_filter.");
  END SOLUTION */
}
