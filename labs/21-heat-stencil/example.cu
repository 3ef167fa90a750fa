// Smooths a ring of samples 32 times over, with 1 to 32 of those rounds in each launch.
// nvcc -std=c++17 -O3 -arch=native -Icommon/include labs/21-heat-stencil/example.cu -o /tmp/example
// Then run /tmp/example.
#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include <cstdio>
#include <utility>
#include <vector>

#ifdef SMALL  // For the emulator.
constexpr int kSamples = 1 << 14;
#else
constexpr int kSamples = 1 << 25;
#endif
constexpr int kAllRounds = 32;
constexpr int kTile = 256;

__global__ void smooth_kernel(const int* in, int* out, int rounds) {
  __shared__ int tiles[2][kTile];
  const int slot = threadIdx.x;
  const int sample = blockIdx.x * (kTile - 2 * rounds) - rounds + slot;
  int value = in[(sample + kSamples) % kSamples];

  for (int round = 0; round < rounds; ++round) {
    int* tile = tiles[round % 2];
    tile[slot] = value;
    __syncthreads();  // The neighbours' values are stored by other threads.
    // The two ends lack a neighbour, and go wrong. That spreads inwards by one slot in each round.
    value = (tile[max(slot - 1, 0)] + 2 * value + tile[min(slot + 1, kTile - 1)]) / 4;
  }

  if (slot >= rounds && slot < kTile - rounds && sample < kSamples) out[sample] = value;
}

// Returns the smoothed samples, and prints the time that they took.
std::vector<int> smoothed(std::vector<int> samples, int rounds) {
  constexpr size_t kBytes = kSamples * sizeof(int);
  int* from = nullptr;
  int* to = nullptr;
  cudaEvent_t start;
  cudaEvent_t stop;
  CUDA_CHECK(cudaMalloc(&from, kBytes));
  CUDA_CHECK(cudaMalloc(&to, kBytes));
  CUDA_CHECK(cudaMemcpy(from, samples.data(), kBytes, cudaMemcpyDefault));
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));
  smooth_kernel<<<1, kTile>>>(from, to, rounds);  // The first launch also loads the kernel.

  CUDA_CHECK(cudaEventRecord(start));
  const int blocks = cudalab::ceil_div(kSamples, kTile - 2 * rounds);
  for (int done = 0; done < kAllRounds; done += rounds) {
    smooth_kernel<<<blocks, kTile>>>(from, to, rounds);
    std::swap(from, to);
  }
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaEventRecord(stop));
  CUDA_CHECK(cudaMemcpy(samples.data(), from, kBytes, cudaMemcpyDefault));

  float milliseconds = 0;
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%2d rounds in a launch: %6.3f ms\n", rounds, milliseconds);
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  CUDA_CHECK(cudaFree(from));
  CUDA_CHECK(cudaFree(to));
  return samples;
}

int main() {
  std::vector<int> samples(kSamples);
  for (unsigned i = 0; i < kSamples; ++i) samples[i] = static_cast<int>(i * 7919 % 100003);
  const std::vector<int> expected = smoothed(samples, 1);
  bool same = true;
  for (const int rounds : {2, 8, 32}) same &= smoothed(samples, rounds) == expected;
  std::puts(same ? "All agree." : "They DIFFER.");
  return same ? 0 : 1;
}
