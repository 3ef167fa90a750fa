// A block holds at most 1024 threads. The launch is refused and the kernel never runs; without
// the check after the launch, nothing would say why.
// fails: small arrays
// says: CUDA error
// finds: invalid-launch
#include "saxpy.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include <cstddef>

__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
  if (n == 0) return;
  constexpr int kThreadsPerBlock = 2048;  // MISTAKE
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
