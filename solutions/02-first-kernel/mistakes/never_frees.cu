// Device memory is not released when its pointer goes out of scope. The results are right, but
// each call leaks two arrays, until cudaMalloc fails.
// fails: host arrays
// says: never freed
// finds: leak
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
  // MISTAKE: no cudaFree for device_x or device_y.
}
