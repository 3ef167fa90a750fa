// A grid-stride loop gives the right answer with any grid, even a single block. But a block runs
// on one SM, so the rest of the GPU stands idle.
// fails: full size
// says: Too slow
#include "saxpy.h"

#include <cudalab/cuda_check.h>

#include <cstddef>

__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads_in_grid = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += threads_in_grid) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
  if (n == 0) return;
  constexpr int kThreadsPerBlock = 256;
  saxpy_kernel<<<1, kThreadsPerBlock>>>(n, a, x, y);  // MISTAKE
  CUDA_CHECK(cudaGetLastError());
}

void saxpy_from_host(int n, float a, const float* x, float* y) {
  const std::size_t bytes = n * sizeof(float);
  float* device_x = nullptr;
  float* device_y = nullptr;
  CUDA_CHECK(cudaMalloc(&device_x, bytes));
  CUDA_CHECK(cudaMalloc(&device_y, bytes));
  CUDA_CHECK(cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice));
  saxpy(n, a, device_x, device_y);
  CUDA_CHECK(cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_x));
  CUDA_CHECK(cudaFree(device_y));
}
