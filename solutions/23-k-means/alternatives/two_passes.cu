// No tile. One kernel keeps a point in registers to label it, and another adds up by feature.
#include "kmeans.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

constexpr int kThreads = 256;

__global__ void label_kernel(const float* points, const float* centres, int* labels, int n,
                             int dims, int k) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  float point[kMaxDims];
#pragma unroll
  for (int j = 0; j < kMaxDims; ++j) point[j] = j < dims ? points[i * dims + j] : 0;
  int label = 0;
  float least = INFINITY;
  for (int c = 0; c < k; ++c) {
    float distance = 0;
#pragma unroll
    for (int j = 0; j < kMaxDims; ++j) {
      const float gap = j < dims ? point[j] - centres[c * dims + j] : 0;
      distance += gap * gap;
    }
    if (distance < least) label = c;
    least = fminf(least, distance);
  }
  labels[i] = label;
}

// A block has a thread for each feature.
__global__ void sum_kernel(const float* points, const int* labels, int* sizes, float* sums, int n,
                           int dims, int k) {
  __shared__ float block_sums[kMaxClusters][kMaxDims];
  __shared__ int block_sizes[kMaxClusters];
  const int j = threadIdx.x;
  for (int c = 0; c < k; ++c) {
    block_sums[c][j] = 0;
    if (j == 0) block_sizes[c] = 0;
  }
  for (int i = blockIdx.x; i < n; i += gridDim.x) {
    block_sums[labels[i]][j] += points[i * dims + j];
    if (j == 0) ++block_sizes[labels[i]];
  }
  for (int c = 0; c < k; ++c) {
    atomicAdd(&sums[c * dims + j], block_sums[c][j]);
    if (j == 0) atomicAdd(&sizes[c], block_sizes[c]);
  }
}

__global__ void divide_kernel(const float* centres, const int* sizes, float* means) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  means[i] = sizes[blockIdx.x] > 0 ? means[i] / sizes[blockIdx.x] : centres[i];
}

void kmeans_step(const float* points, const float* centres, int* labels, int* sizes, float* means,
                 int n, int dims, int k) {
  CUDA_CHECK(cudaMemsetAsync(sizes, 0, k * sizeof(int)));
  CUDA_CHECK(cudaMemsetAsync(means, 0, k * dims * sizeof(float)));
  label_kernel<<<cudalab::ceil_div(n, kThreads), kThreads>>>(points, centres, labels, n, dims, k);
  sum_kernel<<<min(cudalab::ceil_div(n, 64), 4096), dims>>>(points, labels, sizes, means, n, dims,
                                                            k);
  divide_kernel<<<k, dims>>>(centres, sizes, means);
  CUDA_CHECK(cudaGetLastError());
}
