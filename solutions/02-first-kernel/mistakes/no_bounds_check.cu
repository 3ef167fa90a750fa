// The spare threads of the last block read and write past the ends of the arrays. The GPU seldom
// reports so small an overrun, so it silently damages whatever lies there.
// fails: small arrays
// says: outside
// finds: out-of-bounds
#include "saxpy.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include <cstddef>

__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = a * x[i] + y[i];  // MISTAKE
}

void saxpy(int n, float a, const float* x, float* y) {
  if (n == 0) return;
  constexpr int kThreadsPerBlock = 256;
  saxpy_kernel<<<cudalab::ceil_div(n, kThreadsPerBlock), kThreadsPerBlock>>>(n, a, x, y);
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
