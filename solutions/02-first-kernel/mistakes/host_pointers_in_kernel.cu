// Copies the arrays to the GPU, then hands the kernel the host pointers. The types are the same,
// so it compiles. The kernel faults, and the copy after it reports the error.
// fails: host arrays
// says: CUDA error
// finds: invalid-pointer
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
  saxpy(n, a, x, y);  // MISTAKE
  CUDA_CHECK(cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_x));
  CUDA_CHECK(cudaFree(device_y));
}
