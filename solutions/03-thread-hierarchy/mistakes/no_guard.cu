// The threads that overhang the image do not return. Their reads are clamped, but their writes
// land in the next row or beyond the end of out.
// fails: small images
// says: outside
// finds: out-of-bounds
#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  // MISTAKE: nothing stops a thread whose pixel lies outside the image.

  int window[3][3];
  for (int row = 0; row < 3; ++row) {
    for (int col = 0; col < 3; ++col) {
      const int source_y = cudalab::clamp_index(y + row - 1, height);
      const int source_x = cudalab::clamp_index(x + col - 1, width);
      window[row][col] = in[source_y * width + source_x];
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
