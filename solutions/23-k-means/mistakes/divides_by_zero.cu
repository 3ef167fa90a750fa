// Divides an empty cluster's sums by its size, which gives NaN.
// fails: ties and empty clusters
#include "kmeans.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

constexpr int kThreads = 256;

__global__ void cluster_kernel(const float* points, const float* centres, int* labels, int* sizes,
                               float* sums, int n, int dims, int k) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  int label = 0;
  float least = INFINITY;
  for (int c = 0; c < k; ++c) {
    float distance = 0;
    for (int j = 0; j < dims; ++j) {
      const float gap = points[i * dims + j] - centres[c * dims + j];
      distance += gap * gap;
    }
    if (distance < least) label = c;
    least = fminf(least, distance);
  }
  labels[i] = label;
  atomicAdd(&sizes[label], 1);
  for (int j = 0; j < dims; ++j) atomicAdd(&sums[label * dims + j], points[i * dims + j]);
}

__global__ void divide_kernel(const int* sizes, float* means) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  means[i] /= sizes[blockIdx.x];  // MISTAKE
}

void kmeans_step(const float* points, const float* centres, int* labels, int* sizes, float* means,
                 int n, int dims, int k) {
  CUDA_CHECK(cudaMemsetAsync(sizes, 0, k * sizeof(int)));
  CUDA_CHECK(cudaMemsetAsync(means, 0, k * dims * sizeof(float)));
  const int blocks = cudalab::ceil_div(n, kThreads);
  cluster_kernel<<<blocks, kThreads>>>(points, centres, labels, sizes, means, n, dims, k);
  divide_kernel<<<k, dims>>>(sizes, means);
  CUDA_CHECK(cudaGetLastError());
}
