// Scatters each bin along its ray. Atomics make that right, but take two per pixel and angle.
// fails: full size
// says: Too slow
#include "reconstruct.h"

#include <cudalab/cuda_check.h>

constexpr int kThreads = 256;

__global__ void filter_kernel(const float* sinogram, float* filtered, int bins) {
  const int bin = blockIdx.x * kThreads + threadIdx.x;
  if (bin >= bins) return;
  const float* projection = sinogram + blockIdx.y * bins;
  float sum = ramp(0) * projection[bin];
  for (int k = 1 - bin % 2; k < bins; k += 2) sum += ramp(bin - k) * projection[k];
  filtered[blockIdx.y * bins + bin] = sum;
}

// A thread follows one bin's ray through the rows or the columns, whichever it crosses faster.
__global__ void smear_kernel(const float* filtered, const float* directions, float* image,
                             int angles, int bins, int side) {
  const int bin = blockIdx.x * kThreads + threadIdx.x;
  if (bin >= bins) return;
  const float value = filtered[blockIdx.y * bins + bin] * kPi / angles;
  const float cosine = directions[2 * blockIdx.y];
  const float sine = directions[2 * blockIdx.y + 1];
  const bool by_rows = fabsf(cosine) >= fabsf(sine);
  const float across = by_rows ? cosine : sine;
  const float along = by_rows ? sine : cosine;
  const float middle = 0.5F * (side - 1);
  for (int i = 0; i < side; ++i) {
    const float crossing = (bin - 0.5F * (bins - 1) - (i - middle) * along) / across + middle;
    const int nearest = __float2int_rn(crossing);
    for (int j = max(nearest - 1, 0); j <= min(nearest + 1, side - 1); ++j) {
      const float share = 1 - fabsf((j - crossing) * across);
      float* pixel = &image[by_rows ? i * side + j : j * side + i];
      if (share > 0) atomicAdd(pixel, share * value);  // MISTAKE
    }
  }
}

void reconstruct(const float* sinogram, const float* directions, float* filtered, float* image,
                 int angles, int bins, int side) {
  const dim3 blocks(cudalab::ceil_div(bins, kThreads), angles);
  CUDA_CHECK(cudaMemsetAsync(image, 0, side * side * sizeof(float)));
  filter_kernel<<<blocks, kThreads>>>(sinogram, filtered, bins);
  smear_kernel<<<blocks, kThreads>>>(filtered, directions, image, angles, bins, side);
  CUDA_CHECK(cudaGetLastError());
}
