// Loads a halo of one pixel on each side, which is enough for one stencil but not for two.
// fails: one step
// says: wrong answer
#include "despeckle.h"

#include <cudalab/cuda_check.h>

using cudalab::ceil_div;
using cudalab::clamp_index;

__device__ float conductance(float pixel, float north, float south, float west, float east,
                             float s) {
  const float dn = north - pixel, ds = south - pixel, dw = west - pixel, de = east - pixel;
  const float net = dn + ds + dw + de;
  const float variation = 8 * (dn * dn + ds * ds + dw * dw + de * de) - net * net;
  const float level = (net + 4 * pixel) * (net + 4 * pixel);
  return fminf(1, __fdividef(s * (1 + s) * level, s * s * level + variation));
}

__device__ void add_to(Sums* sums, float values, float squares) {
  for (int half = 16; half > 0; half /= 2) {
    values += __shfl_down_sync(0xffffffff, values, half);
    squares += __shfl_down_sync(0xffffffff, squares, half);
  }
  if (threadIdx.x % 32 != 0) return;
  atomicAdd(&sums->values, values);
  atomicAdd(&sums->squares, squares);
}

// A thread adds up 32 rows of one column.
__global__ void measure_kernel(const float* image, int cols, Region region, Sums* sums) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  float values = 0, squares = 0;
  for (int i = 0; i < 32; ++i) {
    const int y = blockIdx.y * 32 + i;
    const bool inside = y < region.height && x < region.width;
    const float pixel = inside ? image[(region.top + y) * cols + region.left + x] : 0;
    values += pixel;
    squares += pixel * pixel;
  }
  add_to(sums, values, squares);
}

constexpr int kTile = 64;

__global__ void step_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                            int cols, Region region, Sums* sums, float* speckle) {
  __shared__ float p[kTile + 3][kTile + 3];  // The tile starts at p[1][1], and at c[0][0].
  __shared__ float c[kTile + 1][kTile + 1];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int thread = threadIdx.y * kTile + threadIdx.x;
  const float s = speckle_of(sums[0], region);
  if (top == 0 && left == 0 && thread == 0) *speckle = s;

  for (int i = thread; i < (kTile + 3) * (kTile + 3); i += 256) {
    const int y = i / (kTile + 3), x = i % (kTile + 3);
    const int row = top + min(y - 1, kTile), col = left + min(x - 1, kTile);  // MISTAKE
    p[y][x] = in[clamp_index(row, rows) * cols + clamp_index(col, cols)];
  }
  __syncthreads();  // A conductance needs pixels that other threads loaded.
  for (int i = thread; i < (kTile + 1) * (kTile + 1); i += 256) {
    const int y = i / (kTile + 1) + 1, x = i % (kTile + 1) + 1;
    c[y - 1][x - 1] = conductance(p[y][x], p[y - 1][x], p[y + 1][x], p[y][x - 1], p[y][x + 1], s);
  }
  __syncthreads();  // A new pixel needs conductances that other threads worked out.

  float values = 0, squares = 0;
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < kTile; y += 256 / kTile) {
    const float old = p[y + 1][x + 1];
    const float pixel = old + kRate * (c[y][x] * (p[y][x + 1] + p[y + 1][x] - 2 * old) +
                                       c[y + 1][x] * (p[y + 2][x + 1] - old) +
                                       c[y][x + 1] * (p[y + 1][x + 2] - old));
    if (top + y < rows && left + x < cols) out[(top + y) * cols + left + x] = pixel;
    if (!region.holds(top + y, left + x)) continue;
    values += pixel;
    squares += pixel * pixel;
  }
  add_to(sums + 1, values, squares);
}

void despeckle(const float* image, float* speckle, float* result, float* scratch, Sums* sums,
               int rows, int cols, int steps, int top, int left, int height, int width) {
  const Region region{top, left, height, width};
  CUDA_CHECK(cudaMemsetAsync(sums, 0, sizeof(Sums) * (steps + 1)));
  measure_kernel<<<dim3(ceil_div(width, 256), ceil_div(height, 32)), 256>>>(image, cols, region,
                                                                            sums);
  const dim3 grid(ceil_div(cols, kTile), ceil_div(rows, kTile)), block(kTile, 256 / kTile);
  for (int step = 0; step < steps; ++step) {
    float* out = (steps - step) % 2 == 1 ? result : scratch;
    step_kernel<<<grid, block>>>(image, out, rows, cols, region, sums + step, speckle + step);
    image = out;
  }
  CUDA_CHECK(cudaGetLastError());
}
