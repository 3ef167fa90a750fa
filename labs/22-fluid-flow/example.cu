// Moves particles that are stored as an array of structures, and as a structure of arrays.
// nvcc -std=c++17 -O3 -arch=native -Icommon/include labs/22-fluid-flow/example.cu -o /tmp/example
// Then run /tmp/example.
#include <cudalab/cuda_check.h>

#include <cstdio>
#include <vector>

#ifdef SMALL  // For the emulator.
constexpr int kParticles = 1 << 14;
#else
constexpr int kParticles = 1 << 23;
#endif
constexpr int kThreads = 256;
constexpr int kAxes = 3;
// Three numbers each for the position, the velocity and the acceleration.
constexpr int kFields = 3 * kAxes;

enum class Layout { kStructures, kArrays };

template <Layout kLayout>
__host__ __device__ int place(int particle, int field) {
  if (kLayout == Layout::kStructures) return particle * kFields + field;
  return field * kParticles + particle;
}

template <Layout kLayout>
__global__ void move_kernel(const float* from, float* to) {
  const int particle = blockIdx.x * kThreads + threadIdx.x;
  // Once the loops are unrolled, every index is a constant, so this array lives in registers.
  float fields[kFields];
  for (int i = 0; i < kFields; ++i) fields[i] = from[place<kLayout>(particle, i)];
  for (int i = 0; i < 2 * kAxes; ++i) fields[i] += fields[i + kAxes];
  for (int i = 0; i < kFields; ++i) to[place<kLayout>(particle, i)] = fields[i];
}

// Times the kernel, and says whether each particle has moved by its velocity.
template <Layout kLayout>
bool report(const char* name) {
  std::vector<float> before(kParticles * kFields);
  for (size_t i = 0; i < before.size(); ++i) before[i] = static_cast<float>(i % 1009);
  const size_t bytes = before.size() * sizeof(float);
  float* from = nullptr;
  float* to = nullptr;
  CUDA_CHECK(cudaMalloc(&from, bytes));
  CUDA_CHECK(cudaMalloc(&to, bytes));
  CUDA_CHECK(cudaMemcpy(from, before.data(), bytes, cudaMemcpyDefault));

  cudaEvent_t start;
  cudaEvent_t stop;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));
  move_kernel<kLayout><<<1, kThreads>>>(from, to);  // The first launch also loads the kernel.
  CUDA_CHECK(cudaEventRecord(start));
  move_kernel<kLayout><<<kParticles / kThreads, kThreads>>>(from, to);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaEventRecord(stop));
  std::vector<float> after(before.size());
  CUDA_CHECK(cudaMemcpy(after.data(), to, bytes, cudaMemcpyDefault));

  bool right = true;
  for (int particle = 0; particle < kParticles; ++particle) {
    const int x = place<kLayout>(particle, 0);
    right &= after[x] == before[x] + before[place<kLayout>(particle, kAxes)];
  }
  float milliseconds = 0;
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%s %7.3f ms  %s\n", name, milliseconds, right ? "right" : "WRONG");
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  CUDA_CHECK(cudaFree(from));
  CUDA_CHECK(cudaFree(to));
  return right;
}

int main() {
  bool right = report<Layout::kStructures>("array of structures");
  right &= report<Layout::kArrays>("structure of arrays");
  return right ? 0 : 1;
}
