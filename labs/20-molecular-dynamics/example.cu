// Each town's total distance to all the others, which is least for the most central town.
// nvcc -std=c++17 -O3 -arch=native -Icommon/include labs/20-molecular-dynamics/example.cu -o /tmp/a
// Then run /tmp/a.
#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kTowns = 1000;
constexpr int kThreads = 128;
constexpr float kTiny = 1e-12F;  // Keeps a town's distance to itself from being 0 times infinity.

__global__ void distances_kernel(const float2* towns, float* totals, int n) {
  __shared__ float2 tile[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  // A thread with no town borrows the last one, since it must still help to load the tiles.
  const float2 mine = towns[min(i, n - 1)];

  float total = 0;
  for (int start = 0; start < n; start += kThreads) {
    const int count = min(kThreads, n - start);
    if (threadIdx.x < count) tile[threadIdx.x] = towns[start + threadIdx.x];
    __syncthreads();  // Every thread reads what all the others loaded.
#pragma unroll 8
    for (int j = 0; j < count; ++j) {
      const float dx = mine.x - tile[j].x;
      const float dy = mine.y - tile[j].y;
      const float squared = kTiny + dx * dx + dy * dy;
      total += squared * rsqrtf(squared);
    }
    __syncthreads();  // The next tile overwrites this one.
  }
  if (i < n) totals[i] = total;
}

int main() {
  std::vector<float2> towns(kTowns);
  for (int i = 0; i < kTowns; ++i) {
    towns[i] = {static_cast<float>(i * 7919 % 1009), static_cast<float>(i * i % 997)};
  }

  float2* device_towns = nullptr;
  float* device_totals = nullptr;
  CUDA_CHECK(cudaMalloc(&device_towns, sizeof(float2) * kTowns));
  CUDA_CHECK(cudaMalloc(&device_totals, sizeof(float) * kTowns));
  CUDA_CHECK(
      cudaMemcpy(device_towns, towns.data(), sizeof(float2) * kTowns, cudaMemcpyHostToDevice));
  const int blocks = cudalab::ceil_div(kTowns, kThreads);
  distances_kernel<<<blocks, kThreads>>>(device_towns, device_totals, kTowns);
  CUDA_CHECK(cudaGetLastError());
  std::vector<float> totals(kTowns);
  CUDA_CHECK(
      cudaMemcpy(totals.data(), device_totals, sizeof(float) * kTowns, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_towns));
  CUDA_CHECK(cudaFree(device_totals));

  bool right = true;
  for (int i = 0; i < kTowns; ++i) {
    double expected = 0;
    for (const float2& town : towns)
      expected += std::hypot(towns[i].x - town.x, towns[i].y - town.y);
    right = right && std::abs(totals[i] - expected) < 1e-4 * expected;
  }
  const float2 centre = towns[std::min_element(totals.begin(), totals.end()) - totals.begin()];
  std::printf("The most central town is at (%g, %g). The totals are %s.\n", centre.x, centre.y,
              right ? "right" : "WRONG");
  return right ? 0 : 1;
}
