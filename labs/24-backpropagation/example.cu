// Runs a cellular automaton, "rule 30", on many small rings of cells: first with a launch for each
// generation, and then with one launch for them all.
#include <cudalab/cuda_check.h>

#include <cstdio>
#include <utility>
#include <vector>

constexpr int kCells = 256;
#ifdef SMALL
constexpr int kGenerations = 20;
constexpr int kMostRings = 4;
#else
constexpr int kGenerations = 1000;
constexpr int kMostRings = 256;
#endif

__host__ __device__ int next_state(const int* ring, int cell) {
  return ring[(cell + kCells - 1) % kCells] ^ (ring[cell] | ring[(cell + 1) % kCells]);
}

__global__ void generation_kernel(const int* before, int* after) {
  const int start = blockIdx.x * kCells;
  after[start + threadIdx.x] = next_state(before + start, threadIdx.x);
}

__global__ void history_kernel(int* cells, int generations) {
  __shared__ int ring[kCells];
  int state = cells[blockIdx.x * kCells + threadIdx.x];
  for (int generation = 0; generation < generations; ++generation) {
    ring[threadIdx.x] = state;
    __syncthreads();  // The neighbours' states were written by other threads.
    state = next_state(ring, threadIdx.x);
    __syncthreads();  // The next generation overwrites them.
  }
  cells[blockIdx.x * kCells + threadIdx.x] = state;
}

void many_launches(int* cells, int* spare, int rings) {
  static_assert(kGenerations % 2 == 0, "The last generation must land in `cells`.");
  for (int generation = 0; generation < kGenerations; ++generation) {
    generation_kernel<<<rings, kCells>>>(cells, spare);
    std::swap(cells, spare);
  }
}

void one_launch(int* cells, int* /*spare*/, int rings) {
  history_kernel<<<rings, kCells>>>(cells, kGenerations);
}

std::vector<int> on_the_cpu(std::vector<int> cells) {
  std::vector<int> next(cells.size());
  for (int generation = 0; generation < kGenerations; ++generation) {
    for (size_t i = 0; i < cells.size(); ++i) {
      next[i] = next_state(&cells[i - i % kCells], i % kCells);
    }
    cells.swap(next);
  }
  return cells;
}

// Times `run`, and says whether it gave what the CPU gives.
bool report(const char* name, void (*run)(int*, int*, int), int rings) {
  std::vector<int> first(rings * kCells);
  for (size_t i = 0; i < first.size(); ++i) first[i] = i * i % 1009 % 2;
  const size_t bytes = first.size() * sizeof(int);
  int* cells = nullptr;
  cudaEvent_t start;
  cudaEvent_t stop;
  CUDA_CHECK(cudaMalloc(&cells, 2 * bytes));
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));
  // The first run also loads the kernel, so it is the second that counts.
  for (int attempt = 0; attempt < 2; ++attempt) {
    CUDA_CHECK(cudaMemcpy(cells, first.data(), bytes, cudaMemcpyDefault));
    CUDA_CHECK(cudaEventRecord(start));
    run(cells, cells + first.size(), rings);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(stop));
  }
  std::vector<int> last(first.size());
  CUDA_CHECK(cudaMemcpy(last.data(), cells, bytes, cudaMemcpyDefault));

  float milliseconds = 0;
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  const bool right = last == on_the_cpu(first);
  std::printf("%3d rings, %-14s %6.3f ms  %s\n", rings, name, milliseconds,
              right ? "right" : "WRONG");
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  CUDA_CHECK(cudaFree(cells));
  return right;
}

int main() {
  bool right = true;
  for (const int rings : {1, kMostRings}) {
    right &= report("many launches", many_launches, rings);
    right &= report("one launch", one_launch, rings);
  }
  return right ? 0 : 1;
}
