#include "saxpy.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

#include <algorithm>
#include <cstddef>

__global__ void saxpy_kernel(int n, float a, const float* x, float* y) {
  // BEGIN SOLUTION
  // A grid-stride loop is right for any grid, and its condition is the bounds check.
  // The index is unsigned so that the last step cannot overflow, even for n near 2^31.
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads_in_grid = gridDim.x * blockDim.x;
  for (unsigned i = first; i < static_cast<unsigned>(n); i += threads_in_grid) {
    y[i] = a * x[i] + y[i];
  }
  /* SKELETON
  // TODO(step 1): work out which elements belong to this thread, and update them.
  END SOLUTION */
}

void saxpy(int n, float a, const float* x, float* y) {
  // BEGIN SOLUTION
  if (n == 0) return;  // A grid of no blocks is an error.

  constexpr int kThreadsPerBlock = 256;
  constexpr int kMaxBlocks = 32768;  // Fills any GPU many times over; the loop does the rest.
  const int blocks = std::min(cudalab::ceil_div(n, kThreadsPerBlock), kMaxBlocks);
  saxpy_kernel<<<blocks, kThreadsPerBlock>>>(n, a, x, y);
  CUDA_CHECK(cudaGetLastError());
  /* SKELETON
  // TODO(step 2): choose a grid, launch saxpy_kernel, and check that the launch worked.
  cudalab::todo("Write saxpy_kernel, then launch it from saxpy (steps 1 and 2).");
  END SOLUTION */
}

void saxpy_from_host(int n, float a, const float* x, float* y) {
  // BEGIN SOLUTION
  const std::size_t bytes = n * sizeof(float);
  float* device_x = nullptr;
  float* device_y = nullptr;
  CUDA_CHECK(cudaMalloc(&device_x, bytes));
  CUDA_CHECK(cudaMalloc(&device_y, bytes));
  CUDA_CHECK(cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice));

  saxpy(n, a, device_x, device_y);

  // This copy waits for the kernel, so it also reports any fault that the kernel ran into.
  CUDA_CHECK(cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_x));
  CUDA_CHECK(cudaFree(device_y));
  /* SKELETON
  // TODO(step 3): allocate, copy in, call saxpy, copy back, free.
  cudalab::todo("Write saxpy_from_host: allocate, copy in, call saxpy, copy back, free (step 3).");
  END SOLUTION */
}
