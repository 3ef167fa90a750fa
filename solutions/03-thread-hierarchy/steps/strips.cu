// The stretch step: a thread filters a strip of pixels, one below another. Their windows overlap,
// so eight pixels take 30 loads where separate threads would need 72.
#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

constexpr int kStripHeight = 8;

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * kStripHeight;
  if (x >= width || top >= height) return;

  int strip[kStripHeight + 2][3];
#pragma unroll
  for (int row = 0; row < kStripHeight + 2; ++row) {
    const std::uint8_t* pixels = in + cudalab::clamp_index(top + row - 1, height) * width;
    for (int col = 0; col < 3; ++col) {
      strip[row][col] = pixels[cudalab::clamp_index(x + col - 1, width)];
    }
  }

#pragma unroll
  for (int step = 0; step < kStripHeight; ++step) {
    int window[3][3];
    for (int row = 0; row < 3; ++row) {
      for (int col = 0; col < 3; ++col) window[row][col] = strip[step + row][col];
    }
    const int median = median_of_nine(window);
    if (top + step < height) out[(top + step) * width + x] = static_cast<std::uint8_t>(median);
  }
}

void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const dim3 block(32, 8);
  const dim3 grid(cudalab::ceil_div(width, block.x),
                  cudalab::ceil_div(height, block.y * kStripHeight));
  median_kernel<<<grid, block>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
