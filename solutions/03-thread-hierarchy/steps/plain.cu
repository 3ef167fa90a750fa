// One thread for each pixel, and an ordinary bubble sort to find the median.
#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int window[9];
  for (int i = 0; i < 9; ++i) {
    const int source_y = cudalab::clamp_index(y + i / 3 - 1, height);
    const int source_x = cudalab::clamp_index(x + i % 3 - 1, width);
    window[i] = in[source_y * width + source_x];
  }
  for (int unsorted = 9; unsorted > 1; --unsorted) {
    for (int i = 1; i < unsorted; ++i) {
      const int low = min(window[i - 1], window[i]);
      window[i] = max(window[i - 1], window[i]);
      window[i - 1] = low;
    }
  }
  out[y * width + x] = static_cast<std::uint8_t>(window[4]);
}

void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(width, block.x), cudalab::ceil_div(height, block.y));
  median_kernel<<<grid, block>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
