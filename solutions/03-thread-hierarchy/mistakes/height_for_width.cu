// Steps from one row of in to the next by height, but a row is width long. Square images hide it.
// fails: small images
// says: wrong
// finds: out-of-bounds
#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int window[3][3];
  for (int row = 0; row < 3; ++row) {
    for (int col = 0; col < 3; ++col) {
      const int source_y = cudalab::clamp_index(y + row - 1, height);
      const int source_x = cudalab::clamp_index(x + col - 1, width);
      window[row][col] = in[source_y * height + source_x];  // MISTAKE
    }
  }
  out[y * width + x] = static_cast<std::uint8_t>(median_of_nine(window));
}

void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(width, block.x), cudalab::ceil_div(height, block.y));
  median_kernel<<<grid, block>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
